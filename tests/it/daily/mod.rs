//! From an empty folder or the browser to a verdict.

mod listen;
mod manuals;
mod profile;
mod start;
mod watch;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Child;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::scene::Scene;

/// A command that keeps running, with both its streams in one file.
struct Session {
    child: Child,
    log: PathBuf,
    /// How much of the log has been waited for.
    read: usize,
}

impl Session {
    fn start(scene: &Scene, arguments: &str) -> Self {
        let log = scene.outside("log");
        let file = File::create(&log).unwrap();
        let child = scene
            .command(arguments)
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .spawn()
            .unwrap();
        Self { child, log, read: 0 }
    }

    /// Waits until `text` is printed, and gives all that is new before it.
    #[track_caller]
    fn until(&mut self, text: &str) -> String {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let log = fs::read(&self.log).unwrap();
            let new = String::from_utf8_lossy(&log[self.read..]);
            if let Some((before, _)) = new.split_once(text) {
                self.read += before.len() + text.len();
                return before.to_owned();
            }
            assert!(Instant::now() < deadline, "no {text:?} in:\n{new}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn interrupt(mut self) -> Option<i32> {
        kill_process(Pid::from_child(&self.child), Signal::INT).unwrap();
        self.until("interrupted");
        self.child.wait().unwrap().code()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
