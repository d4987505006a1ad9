//! Links chosen functions of an archive on their own, to see what they take and what they need.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use object::SectionKind::{self, Data, ReadOnlyData, ReadOnlyString, Text, UninitializedData};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};

use crate::firmware::{Board, cargo, succeed};
use crate::root;

/// Some functions with everything that they call, the compiler's own routines included.
#[derive(Debug)]
pub struct Image {
    /// The bytes of code and constants.
    pub flash: u64,
    /// The bytes of variables.
    pub ram: u64,
    /// The name of every symbol.
    pub symbols: Vec<String>,
    /// The name of what each call or pointer leads to, if [`link`](Self::link) made the image.
    references: Vec<String>,
}

impl Image {
    /// Links `functions`, or returns what the linker said.
    pub fn link(archive: &Path, functions: &[impl AsRef<str>]) -> Result<Self, String> {
        static LINKER: LazyLock<PathBuf> = LazyLock::new(|| {
            let libraries = succeed(Command::new("rustc").args(["--print", "target-libdir"]));
            Path::new(libraries.trim()).with_file_name("bin").join("rust-lld")
        });
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let path = folder.path().join("image");
        let mut linker = Command::new(&*LINKER);
        linker.args(["-flavor", "gnu", "--gc-sections", "--emit-relocs"]);
        linker.args(["--entry", functions[0].as_ref()]);
        linker.args(functions.iter().map(|function| format!("--undefined={}", function.as_ref())));
        let done = linker.arg(archive).arg("-o").arg(&path).output().expect("the linker starts");
        if !done.status.success() {
            return Err(String::from_utf8_lossy(&done.stderr).into_owned());
        }
        let image = Self::read(&path);
        for function in functions.iter().map(AsRef::as_ref) {
            assert!(image.symbols.iter().any(|name| name == function), "there is no {function}");
        }
        Ok(image)
    }

    /// Reads a linked ELF file.
    pub fn read(path: &Path) -> Self {
        let bytes = std::fs::read(path).expect("the file was written");
        let elf = object::File::parse(&*bytes).expect("it is an ELF file");
        let size_of = |kinds: &[SectionKind]| {
            let sections = elf.sections().filter(|section| kinds.contains(&section.kind()));
            sections.map(|section| section.size()).sum()
        };
        let defined = elf.symbols().filter(|symbol| !symbol.is_undefined());
        let references = elf.sections().flat_map(|section| section.relocations());
        let references = references.filter_map(|(_, relocation)| match relocation.target() {
            RelocationTarget::Symbol(index) => elf.symbol_by_index(index).ok()?.name().ok(),
            _ => None,
        });
        Self {
            references: references.map(String::from).collect(),
            flash: size_of(&[Text, ReadOnlyData, ReadOnlyString, Data]),
            ram: size_of(&[Data, UninitializedData]),
            symbols: defined.filter_map(|symbol| Some(symbol.name().ok()?.into())).collect(),
        }
    }

    /// The calls that lead to a panic.
    pub fn panics(&self) -> Vec<&String> {
        self.references.iter().filter(|name| name.contains("panicking")).collect()
    }

    /// The same, less the check that the compiler puts in each `async fn`, against being polled
    /// after its end. No input reaches that, since neither `.await` nor `block_on` polls again.
    pub fn panics_besides_a_late_poll(&self) -> Vec<&String> {
        let (late_polls, mut others): (Vec<_>, Vec<_>) =
            self.panics().into_iter().partition(|name| name.ends_with("async_fn_resumed"));
        // The routine for a late poll makes one call itself.
        if let Some(own) = others.iter().position(|name| name.ends_with("9panic_fmt"))
            && !late_polls.is_empty()
        {
            others.remove(own);
        }
        others
    }

    /// The routines that do floating-point arithmetic in software.
    pub fn soft_float(&self) -> Vec<&String> {
        let is_float = |name: &&String| {
            let arm = name.strip_prefix("__aeabi_").is_some_and(|rest| {
                rest.contains("2f") || rest.contains("2d") || rest.starts_with(['f', 'd'])
            });
            arm || name.contains("compiler_builtins5float")
        };
        self.symbols.iter().filter(is_float).collect()
    }
}

/// Builds the archive of `firmware-example/measure/probes`.
pub fn probes(board: Board) -> PathBuf {
    succeed(cargo("firmware-example").args([
        "build",
        "--release",
        "-p",
        "probes",
        "--target",
        board.target(),
    ]));
    root().join("firmware-example/target").join(board.target()).join("release/libprobes.a")
}
