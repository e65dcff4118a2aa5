//! What a contained solution cannot do. Each attempt is also made with no sandbox, where it must
//! work: that shows that the sandbox is what stops it.

#![cfg(target_os = "linux")]

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::Command;

use super::places::{self, Place};
use crate::scene::{Ran, Scene, field, installed};

const MISBEHAVE: &str = include_str!("../../fixtures/running/misbehave.c");

/// One case for each attempt, whose answer is `outcome`.
fn attempt(place: Place, scene: &Scene, attempts: &[String], outcome: &str, flags: &str) -> Ran {
    scene.write("misbehave.c", MISBEHAVE);
    for (number, attempt) in attempts.iter().enumerate() {
        scene.case(&number.to_string(), format!("{attempt}\n"), outcome);
    }
    place.run(scene, &format!("judge misbehave.c --json - -j 1 {flags}"))
}

/// `prepare` sets a scene and gives its attempts, and whatever must stay alive meanwhile.
fn all_are_stopped<T>(flags: &str, prepare: impl Fn(&Scene, Place) -> (Vec<String>, T)) {
    if !installed(&["gcc"]) {
        return;
    }
    for place in places::everywhere() {
        let scene = Scene::new().with_env("TEST_SECRET", "hunter2");
        let (attempts, _alive) = prepare(&scene, place);
        attempt(
            place,
            &scene,
            &attempts,
            if place.level == "none" { "worked" } else { "stopped" },
            flags,
        )
        .exits(0);
    }
}

fn aimed(scene: &Scene, attempts: &[(&str, &str)]) -> Vec<String> {
    attempts.iter().map(|(what, name)| format!("{what} {}", scene.path(name).display())).collect()
}

#[test]
fn answers_other_solutions_and_the_users_files_cannot_be_read() {
    all_are_stopped("", |scene, _| {
        scene.write("other.py", "print(1)").write("../diary.txt", "dear diary");
        let attempts = [
            ("read", "test/0.out"),
            ("read", "test/1.in"),
            ("read", "other.py"),
            ("read", "misbehave.c"),
            ("read", "../diary.txt"),
            ("link", "test/0.out"),
            ("list", "test"),
        ];
        (aimed(scene, &attempts), ())
    });
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed_even_where_it_can_be_read() {
    all_are_stopped("--allow-read open", |scene, _| {
        for name in ["open/a", "open/b", "open/c", "open/d", "shut"] {
            scene.write(name, "data");
        }
        let attempts = [
            ("create", "new"),
            ("append", "shut"),
            ("create", "open/new"),
            ("append", "open/a"),
            ("truncate", "open/b"),
            ("remove", "open/c"),
            ("chmod", "open/d"),
        ];
        (aimed(scene, &attempts), ())
    });
}

#[test]
fn there_is_no_network() {
    all_are_stopped("--allow-read sockets", |scene, _| {
        scene.write("sockets/here", "");
        let (tcp, udp) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let unix = (
            UnixListener::bind(scene.path("sockets/s")).unwrap(),
            UnixDatagram::bind(scene.path("sockets/d")).unwrap(),
        );
        let mut attempts = aimed(scene, &[("unix", "sockets/s"), ("unix-datagram", "sockets/d")]);
        attempts.extend([
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("udp {}", udp.local_addr().unwrap().port()),
        ]);
        (attempts, (tcp, udp, unix))
    });
}

struct Bystander(std::process::Child);

impl Drop for Bystander {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn other_processes_cannot_be_signalled_or_inspected() {
    all_are_stopped("", |_, place| {
        let bystander =
            Bystander(place.as_its_user(Command::new("sleep").arg("120")).spawn().unwrap());
        let mut attempts = ["signal", "inspect", "limit"]
            .map(|what| format!("{what} {}", bystander.0.id()))
            .to_vec();
        attempts.push("inspect-parent".to_owned());
        (attempts, bystander)
    });
}

#[test]
fn the_judge_its_environment_and_the_case_are_out_of_reach() {
    if !installed(&["gcc"]) {
        return;
    }
    for place in places::contained() {
        let scene = Scene::new().with_env("TEST_SECRET", "hunter2");
        let attempts =
            ["kill-parent", "environment TEST_SECRET", "descriptors", "write-own-binary"]
                .map(String::from);
        attempt(place, &scene, &attempts, "stopped", "").exits(0);
        attempt(place, &scene, &["write-input".to_owned()], "worked", "--case 0").exits(0);
        assert_eq!(scene.read("test/0.in"), "write-input\n", "a run writes to its own copy");
    }
}

#[test]
fn a_run_finds_nothing_that_the_last_one_left() {
    if !installed(&["gcc"]) {
        return;
    }
    for place in places::everywhere() {
        let scene = Scene::new();
        scene.write("keep/file", "data").write("../tmp/.here", "");
        let tmp = scene.outside("tmp");
        let scene = scene.with_env("TMPDIR", tmp.to_str().unwrap());
        let attempts =
            aimed(&scene, &[("litter", "keep"), ("litter-unlistable", "keep"), ("litter", "keep")]);
        let ran = attempt(place, &scene, &attempts, "stopped", "");
        // A folder that the helper cannot measure counts as full.
        let verdicts = field(&ran.report()["results"][0]["cases"], "verdict").join(" ");
        assert!(["AC AC AC", "AC OLE AC"].contains(&verdicts.as_str()), "{ran}");
        assert_eq!(scene.read("keep/file"), "data");
        assert_eq!(std::fs::read_dir(tmp).unwrap().count(), 1, "a scratch folder is left");
    }
}

#[test]
fn the_disk_and_the_process_table_cannot_be_filled() {
    if !installed(&["gcc"]) {
        return;
    }
    for place in places::contained() {
        let attempts = ["fill", "fill-unlinked", "threads", "processes"].map(String::from);
        let ran = attempt(place, &Scene::new(), &attempts, "stopped", "--time 20s --memory 1GiB");
        let verdicts = field(&ran.report()["results"][0]["cases"], "verdict");
        // In a scratch folder of its own size, a write simply fails.
        assert!(
            matches!(
                verdicts.iter().map(String::as_str).collect::<Vec<_>>()[..],
                ["OLE", "OLE" | "AC", "RE", "RE"]
            ),
            "{ran}"
        );
        ran.says("filled its scratch folder").says("started more than 512 threads or processes");
    }
}

#[test]
fn allow_read_opens_a_file_and_the_hint_names_it() {
    if !installed(&["python3"]) {
        return;
    }
    for place in places::contained() {
        let scene = super::ok_scene();
        let table = scene.write("../table.txt", "ok\n").outside("table.txt");
        scene.write("main.py", format!("print(open({table:?}).read())"));
        place
            .run(&scene, "judge main.py")
            .exits(1)
            .says(&format!("--allow-read {}", table.display()));
        place.run(&scene, "judge main.py --allow-read ../table.txt").exits(0);
        scene.write("tribunal.yaml", "allow_read: [../table.txt]");
        place.run(&scene, "judge main.py").exits(0);
    }
    super::ok_scene()
        .run("judge --cmd true --allow-read nowhere")
        .exits(2)
        .says("--allow-read: cannot open nowhere");
}

#[test]
fn a_compiler_reads_only_the_workspace_and_the_sources_folder() {
    if !installed(&["gcc"]) {
        return;
    }
    for place in places::contained() {
        let scene = super::ok_scene();
        scene.write(
            "../private/word.h",
            format!("#define WORD \"ok\" // {place:?} {:?}", scene.path("")),
        );
        scene.write(
            "main.c",
            "#include <stdio.h>\n#include \"../private/word.h\"\nint main() { puts(WORD); }",
        );
        place.run(&scene, "judge main.c --json -").exits(1).verdicts(&["CE"]).says("--allow-read");
        place.run(&scene, "judge main.c --allow-read ../private").exits(0);
    }
}

#[test]
fn a_compiler_writes_only_to_its_build_folder_and_has_no_network() {
    if !installed(&["bash"]) {
        return;
    }
    for place in places::everywhere() {
        let (scene, listener) = (super::ok_scene(), TcpListener::bind("127.0.0.1:0").unwrap());
        let compiler = format!(
            "#!/bin/bash\n[ $1 = --version ] && exit\necho > {:?}\necho > /dev/tcp/127.0.0.1/{}\nprintf '#!/bin/sh\\necho ok' > $1",
            scene.path("leak"),
            listener.local_addr().unwrap().port()
        );
        scene.script("compile", compiler).write("main.x", "");
        scene.write("tribunal.yaml", "languages: { x: { extensions: x, compiler: ./compile, compile: '{compiler} {binary}' } }");
        place.run(&scene, "judge main.x").exits(0);
        listener.set_nonblocking(true).unwrap();
        assert_eq!(
            [scene.path("leak").exists(), listener.accept().is_ok()],
            [place.level == "none"; 2]
        );
    }
}

#[test]
fn an_import_does_not_open_the_answers() {
    if !installed(&["node", "python3"]) {
        return;
    }
    for place in places::contained() {
        let scene = super::ok_scene();
        scene.write("a.js", "console.log(require('fs').readFileSync(require('path').join(__dirname, './test/1.out'), 'utf8'))");
        scene.write(
            "b.py",
            "import os\nprint(open(os.path.dirname(__file__) + '/test/1.out').read())",
        );
        place
            .run(&scene, "judge a.js b.py --cmd 'sh -c \"cat test/1.out\"' --json -")
            .exits(1)
            .verdicts(&["RE", "RE", "RE"]);
    }
}
