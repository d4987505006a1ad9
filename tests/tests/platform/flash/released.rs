//! What earlier releases left in flash still opens, and can be saved over.

use std::fs;

use crc::{CRC_32_ISO_HDLC, Crc};
use embassy_futures::block_on;
use learnlet_core::detector::{Config, Detector, Group, SmallDetector, Snapshot};
use learnlet_core::flash::{Blocking, Error, Store, recover};
use learnlet_core::model::{Error as ModelError, Model};
use learnlet_tests::{json, learnlet, root};

use super::cuts::cut_everywhere;
use super::mock::Mock;
use super::model;

fn fixture<const WORD: usize, const PAGE: usize>(name: &str) -> Mock<WORD, PAGE> {
    Mock::new(fs::read(root().join("tests/fixtures").join(name)).unwrap())
}

/// Release 0.1.0 saved `model(save, 900)` for each save from 0 to 19, in the range that it advised.
/// For the fixture that is named so, the power then failed in one more save.
#[test]
fn the_first_releases_records_open_on_any_geometry_and_last_until_a_save_is_whole() {
    fn check<const WORD: usize, const PAGE: usize>(suffix: &str) {
        let mut flash: Mock<WORD, PAGE> =
            fixture(&format!("v1/flash/page{PAGE}-word{WORD}{suffix}.flash"));
        assert_eq!(Store::<Blocking<Mock<WORD, PAGE>>>::range_for(900), flash.bytes.len());
        assert_eq!(
            (flash.load(), flash.dumped()),
            (Ok(Some(model(19, 900))), Some(model(19, 900)))
        );
        cut_everywhere(&flash, &model(20, 2 * WORD as u32 + 10));
        for save in 20..24 {
            flash.save(&model(save, 900)).unwrap();
            assert_eq!(flash.load(), Ok(Some(model(save, 900))));
            assert_eq!(flash.dumped(), Some(model(save, 900)));
        }
    }
    check::<1, 4096>("");
    check::<4, 1024>("");
    check::<4, 1024>("-cut");
    check::<8, 2048>("");
    check::<32, 512>("");
    cut_everywhere(&fixture::<32, 512>("v1/flash/page512-word32.flash"), &model(20, 900));
}

/// Six saves of 1,340 words in the five pages that release 0.1.0 advised. The last lies in four.
#[test]
fn records_that_leave_no_room_are_kept_until_the_range_grows() {
    let mut flash: Mock<1, 4096> = fixture("v1/flash/scattered.flash");
    assert_eq!((flash.save(&model(6, 1340)), flash.steps), (Err(Error::Full), 0));
    assert_eq!(flash.load(), Ok(Some(model(5, 1340))));
    let mut grown = Mock::<1, 4096>::new([flash.bytes, vec![0xFF; 4096]].concat());
    grown.save(&model(6, 1340)).unwrap();
    assert_eq!(grown.load(), Ok(Some(model(6, 1340))));
}

/// `model(save, 300)` for each save from 0 to 4, in five pages.
#[test]
fn records_of_version_2_open() {
    let mut flash: Mock<8, 1024> = fixture("v2/page1024-word8.flash");
    assert_eq!((flash.load(), flash.dumped()), (Ok(Some(model(4, 300))), Some(model(4, 300))));
}

/// Three detectors after seven saves, as an emulated micro:bit left them.
const FIXTURE: &str = "tests/fixtures/v1/microbit.flash";

#[test]
fn the_first_releases_flash_opens_on_a_host_and_on_a_device() {
    assert_eq!(json(learnlet().args(["show", FIXTURE]))["columns"][2]["readings"], 4480);
    let words =
        Mock::<4, 1024>::new(fs::read(root().join(FIXTURE)).unwrap()).load().unwrap().unwrap();
    let channels = Snapshot::from_model(&Model::from_words(&words).unwrap()).unwrap();
    assert_eq!(channels.map(|channel| channel.readings()).collect::<Vec<_>>(), [4480; 3]);
}

#[test]
fn detectors_are_loaded_and_saved_over_the_first_releases_flash_with_no_buffer() {
    let mut flash = Mock::<4, 1024>::new(fs::read(root().join(FIXTURE)).unwrap());
    let mut small = [(); 3].map(|()| SmallDetector::default());
    assert_eq!(
        block_on(flash.boot().load_detectors(&mut small)),
        Err(Error::Model(ModelError::NoRoom))
    );
    assert!(small.iter().all(|detector| detector.snapshot().readings() == 0));

    let mut group: Group<3> = Group::new(Config::DEFAULT);
    assert_eq!(block_on(flash.boot().load_detectors(&mut group.channels)), Ok(true));
    let words = |detectors: &[Detector]| {
        detectors.iter().flat_map(|it| it.snapshot().words()).collect::<Vec<_>>()
    };
    for save in 1..=10 {
        group.push([40, 4200, save]);
        block_on(flash.boot().save_detectors(&group.channels)).unwrap();
        let mut loaded: [Detector; 3] = Default::default();
        assert_eq!(block_on(flash.boot().load_detectors(&mut loaded)), Ok(true));
        assert_eq!(loaded[2].snapshot().readings(), 4480 + save as u32);
        assert_eq!(words(&loaded), words(&group.channels));
        assert_eq!(
            Model::from_words(&flash.load().unwrap().unwrap()).unwrap().body,
            words(&loaded)
        );
    }
}

#[test]
fn a_newer_record_is_refused_by_name() {
    let mut dump = fs::read(root().join(FIXTURE)).unwrap();
    let start = dump.windows(4).position(|bytes| bytes == b"LLFR").unwrap();
    let (covered, checksum) = dump[start..][..240].split_at_mut(236);
    covered[4] = 2;
    checksum.copy_from_slice(&Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(covered).to_le_bytes());
    let refusal = learnlet().args(["show", "-"]).write_stdin(dump).assert().code(2);
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("format version 2"));
}

#[test]
fn a_newer_header_is_refused_and_not_overwritten() {
    let mut flash = Mock::<4, 1024>::erased(2);
    flash.save(&model(0, 20)).unwrap();
    flash.bytes[4] = 3;
    let checksum = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(&flash.bytes[..20]);
    flash.bytes[20..24].copy_from_slice(&checksum.to_le_bytes());
    let (newer, steps) = (ModelError::NewerVersion(3), flash.steps);
    assert_eq!(recover(&flash.bytes, &mut [0; 20]), Err(newer));
    assert_eq!(flash.load(), Err(Error::Model(newer)));
    assert_eq!((flash.save(&model(1, 20)), flash.steps), (Err(Error::Model(newer)), steps));
}
