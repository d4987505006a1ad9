//! However a watch ends, what it has learned is saved.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use learnlet::Model;
use learnlet_tests::binary;
use learnlet_tests::signals::Signal;
use rustix::process::{Pid, Signal as Kill, kill_process};
use rustix::pty;
use tempfile::TempDir;

use crate::csv;

/// A running watch, in a folder of its own.
struct Watch {
    child: Child,
    folder: TempDir,
}

impl Watch {
    fn start(arguments: &[&str], prepare: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        prepare(folder.path());
        let mut command = Command::new(binary());
        command.current_dir(&folder).args(["watch", "--save", "model"]).args(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { child: command.spawn().unwrap(), folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn next_line(&mut self) -> String {
        next_line(self.child.stdout.as_mut().unwrap())
    }

    fn signal(&self, signal: Kill) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// The readings of the saved model's first channel.
    fn saved(&self) -> Option<u32> {
        let Model::Detector(monitor) = Model::open(self.path("model")).ok()? else { return None };
        Some(monitor.channels()[0].snapshot().readings())
    }

    /// Waits for the end, with the input still open.
    fn status(&mut self) -> Option<i32> {
        until(|| self.child.try_wait().unwrap()).code()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn next_line(pipe: impl Read) -> String {
    BufReader::with_capacity(1, pipe).lines().next().unwrap().unwrap()
}

fn until<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        match ready() {
            Some(value) => return value,
            None if start.elapsed() > Duration::from_secs(120) => panic!("it never came"),
            None => thread::sleep(Duration::from_millis(10)),
        }
    }
}

fn noise(rows: usize) -> String {
    csv("level", &Signal::Normal.draw(rows, 1))
}

#[test]
fn two_quick_signals_on_a_quiet_pipe() {
    let mut watch = Watch::start(&["-"], |_| {});
    watch.send(&(noise(1500) + "99\n1"));
    assert!(watch.next_line().starts_with("row 1501: level = 99"));
    watch.signal(Kill::TERM);
    watch.signal(Kill::INT);
    // The line that was cut off is no reading.
    assert_eq!((watch.status(), watch.saved()), (Some(0), Some(1501)));
    assert!(watch.next_line().starts_with("Rows: 1501."));
}

#[test]
fn a_signal_while_nobody_reads_the_output() {
    let mut watch =
        Watch::start(&["log", "--scores"], |at| fs::write(at.join("log"), noise(100_000)).unwrap());
    (0..=2000).for_each(|_| _ = watch.next_line());
    // Time for the pipe to fill.
    thread::sleep(Duration::from_millis(500));
    watch.signal(Kill::TERM);
    assert_eq!(watch.status(), Some(0));
    assert!(watch.saved() >= Some(2000));
}

#[test]
fn a_closed_pipe_does_not_cut_a_file_short() {
    let mut watch =
        Watch::start(&["log", "--scores"], |at| fs::write(at.join("log"), noise(30_000)).unwrap());
    drop(watch.child.stdout.take());
    assert_eq!((watch.status(), watch.saved()), (Some(0), Some(30_000)));
}

#[test]
fn an_error_in_the_input() {
    let log = format!("a,b\n{}b,a\n2,1\n", "1.5,2\n".repeat(500));
    let mut watch =
        Watch::start(&["log", "--plot", "svg"], |at| fs::write(at.join("log"), log).unwrap());
    assert_eq!((watch.status(), watch.saved()), (Some(2), Some(500)));
    assert!(watch.path("svg").exists());

    // Nothing was learned, so an earlier model stays.
    let prepare = |at: &Path| {
        [("log", "a\nNaN\n"), ("model", "old")]
            .into_iter()
            .for_each(|(name, text)| fs::write(at.join(name), text).unwrap())
    };
    let mut watch = Watch::start(&["log"], prepare);
    assert_eq!((watch.status(), fs::read(watch.path("model")).unwrap()), (Some(2), b"old".into()));
}

#[test]
fn a_live_watch_saves_at_intervals() {
    let mut watch = Watch::start(&["-"], |_| {});
    watch.send(&noise(1200));
    until(|| watch.saved().filter(|&readings| readings == 1200));
    assert!(watch.child.try_wait().unwrap().is_none());
}

#[test]
fn a_slow_start_gives_what_a_file_gives() {
    let rows = Signal::Normal.draw(1200, 1).into_iter().zip(0..);
    let rows: String = rows.map(|(value, row)| format!("{},{value:.3}\n", 100 * row)).collect();
    let mut live = Watch::start(&["-", "--scores"], |_| {});
    // At first the torn line is all there is, and passes for a table of one column.
    live.send("0.25\n");
    assert_eq!([live.next_line(), live.next_line()][1], "1,0,0,0");
    live.send(&rows);
    drop(live.child.stdin.take());
    live.child.stdout.take().unwrap().read_to_end(&mut Vec::new()).unwrap();
    let mut file = Watch::start(&["log", "--scores"], |at| {
        fs::write(at.join("log"), format!("0.25\n{rows}")).unwrap()
    });
    assert_eq!((live.status(), file.status(), live.saved()), (Some(0), Some(0), Some(1200)));
    assert_eq!(fs::read(live.path("model")).unwrap(), fs::read(file.path("model")).unwrap());
}

/// A board behind the link `port`. Dropping it unplugs it.
fn plug_in(folder: &Path) -> fs::File {
    let board = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    rustix::io::fcntl_setfd(&board, rustix::io::FdFlags::CLOEXEC).unwrap();
    pty::grantpt(&board).and_then(|()| pty::unlockpt(&board)).unwrap();
    let mut settings = rustix::termios::tcgetattr(&board).unwrap();
    settings.make_raw();
    rustix::termios::tcsetattr(&board, rustix::termios::OptionalActions::Now, &settings).unwrap();
    let port = pty::ptsname(&board, Vec::new()).unwrap();
    std::os::unix::fs::symlink(port.to_str().unwrap(), folder.join("port")).unwrap();
    board.into()
}

#[test]
fn a_board_is_followed_through_a_reset_and_a_disconnection() {
    let mut board = None;
    let mut watch =
        Watch::start(&["--serial", "port", "--reconnect", "3"], |at| board = Some(plug_in(at)));
    let (mut board, mut notes) = (board.unwrap(), watch.child.stderr.take().unwrap());
    let rows = "volts=3.3\r\n".repeat(600);
    write!(board, "s=3.3\r\n{rows}boot rom v2.1\r\nload:0x3f18,len:4\r\n{rows}volts=9\r\nvolts=1")
        .unwrap();
    assert!(watch.next_line().starts_with("row 1201: volts = 9"));

    fs::remove_file(watch.path("port")).unwrap();
    drop(board);
    assert_eq!(next_line(&mut notes), "port: the port has gone; waiting for it");
    let mut board = plug_in(watch.folder.path());
    assert_eq!(next_line(&mut notes), "port: the port is back");
    // The halves of two lines must not make a reading of 1.3.
    write!(board, ".3\r\n{rows}volts=0.5\r\n").unwrap();
    assert!(watch.next_line().starts_with("  cleared"));
    assert!(watch.next_line().starts_with("row 1802: volts = 0.5"));

    fs::remove_file(watch.path("port")).unwrap();
    drop(board);
    assert_eq!((watch.status(), watch.saved()), (Some(2), Some(1802)));
}
