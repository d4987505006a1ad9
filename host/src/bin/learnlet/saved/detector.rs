//! Saved models: detector.

use learnlet::formats::model::ModelFile;

pub fn open(_stored: &ModelFile) -> anyhow::Result<Box<dyn super::Saved>> {
    anyhow::bail!("this kind of model is not built yet")
}
