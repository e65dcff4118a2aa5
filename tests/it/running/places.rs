//! Each way that a run can be contained: by level, by kernel, and by who runs the judge.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::scene::{BINARY, Ran, Scene, skip};

const NOBODY: u32 = 65534;

#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub level: &'static str,
    /// Use Landlock as the oldest kernel with it would.
    old_kernel: bool,
    /// Leave root for an ordinary user.
    as_nobody: bool,
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Every contained place that this machine has. Many have only one of the two levels.
pub fn contained() -> Vec<Place> {
    let kinds = [("namespaces", false), ("landlock", false), ("landlock", true)];
    let users = if is_root() { &[false, true][..] } else { &[false] };
    let all = users.iter().flat_map(|&as_nobody| {
        kinds.map(|(level, old_kernel)| Place { level, old_kernel, as_nobody })
    });
    let works = |place: &Place| {
        let scene = Scene::new();
        scene.case("1", "", "");
        let ran = place.run(&scene, "judge --cmd true");
        if ran.code == Some(0) {
            return true;
        }
        ran.exits(3).says("is not available");
        skip(&format!("{place:?} is not available"))
    };
    static FOUND: std::sync::OnceLock<Vec<Place>> = std::sync::OnceLock::new();
    FOUND.get_or_init(|| all.filter(works).collect()).clone()
}

pub fn uncontained() -> Place {
    Place { level: "none", old_kernel: false, as_nobody: false }
}

/// All of them, `none` too.
pub fn everywhere() -> Vec<Place> {
    [contained(), vec![uncontained()]].concat()
}

impl Place {
    pub fn is_another_user(&self) -> bool {
        self.as_nobody
    }

    pub fn as_its_user<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        if self.as_nobody { command.uid(NOBODY).gid(NOBODY) } else { command }
    }

    /// `tribunal` at this place. The scene is given to its user first.
    pub fn command(&self, scene: &Scene, arguments: &str) -> Command {
        let mut command =
            scene.program(if self.as_nobody { binary_for_everyone(scene) } else { BINARY.into() });
        command.args(shlex::split(arguments).unwrap()).args(["--sandbox", self.level]);
        command.envs(self.old_kernel.then_some(("TRIBUNAL_LANDLOCK_ABI", "1")));
        if self.as_nobody {
            let home = scene.outside("");
            assert!(
                Command::new("chown")
                    .arg("-R")
                    .arg(format!("{NOBODY}:{NOBODY}"))
                    .arg(&home)
                    .status()
                    .unwrap()
                    .success()
            );
            self.as_its_user(&mut command)
                .env("HOME", &home)
                .env("TRIBUNAL_CACHE", home.join("cache"));
            command.env("PATH", path_for_everyone());
        }
        command
    }

    pub fn run(&self, scene: &Scene, arguments: &str) -> Ran {
        // A failing test's output ends with the place that it failed at.
        println!("at {self:?}: {arguments}");
        self.command(scene, arguments).output().unwrap().into()
    }
}

fn binary_for_everyone(scene: &Scene) -> PathBuf {
    if is_open(Path::new(BINARY)) {
        return BINARY.into();
    }
    let copy = scene.outside("tribunal");
    // `cp`, because a file that this process had open for writing could be busy in another test's child.
    assert!(copy.exists() || Command::new("cp").arg(BINARY).arg(&copy).status().unwrap().success());
    copy
}

fn is_open(path: &Path) -> bool {
    path.ancestors()
        .all(|part| part.metadata().is_ok_and(|found| found.permissions().mode() & 0o001 != 0))
}

/// `PATH` without the folders in root's home.
pub fn path_for_everyone() -> std::ffi::OsString {
    let path = std::env::var_os("PATH").unwrap();
    std::env::join_paths(std::env::split_paths(&path).filter(|folder| is_open(folder))).unwrap()
}
