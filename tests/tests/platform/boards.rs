//! The boards, and the instruments with which every device figure is measured.

use std::io::{Read, Write};
use std::time::Duration;

use learnlet_tests::firmware::{Board, Firmware, value};

#[test]
#[ignore = "needs QEMU"]
fn code_of_known_cost_is_measured_exactly() {
    for board in Board::ALL {
        let log = Firmware::build("calibrate", board).run(&[]);
        assert_eq!([value::<u32>(&log, "mean"), value(&log, "worst")], [1000; 2], "{board:?}");
        assert!((400..480).contains(&value::<u32>(&log, "stack")), "{board:?}: {log}");
        assert_eq!(value::<u32>(&log, "milliseconds"), 20, "{board:?}");
    }
}

#[test]
#[ignore = "needs QEMU"]
fn firmware_reads_the_hosts_files_and_fails_aloud() {
    let file = tempfile::Builder::new().prefix("a b,c").tempfile().unwrap();
    std::fs::write(&file, [1, 2, 3]).unwrap();
    for board in Board::ALL {
        let firmware = Firmware::build("calibrate", board);
        assert_eq!(firmware.run(&[file.path().to_str().unwrap()]), "read=[1, 2, 3]\n");
        assert!(firmware.try_run(&["absent"]).unwrap_err().contains("cannot open absent"));
    }
}

#[test]
#[ignore = "needs QEMU"]
fn the_uart_is_a_serial_port() {
    for board in Board::ALL {
        let (_running, port) = Firmware::build("calibrate", board).start_with_serial(&["echo"]);
        let port = serialport::new(port.to_str().unwrap(), 115_200);
        let mut port = port.timeout(Duration::from_secs(20)).open().unwrap();
        port.write_all(b"hello, board\n").unwrap();
        let mut answer = [0; 13];
        port.read_exact(&mut answer).unwrap();
        assert_eq!(&answer, b"HELLO, BOARD\n", "{board:?}");
    }
}
