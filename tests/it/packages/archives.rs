//! Zips and symlinks, which must stay inside the package.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const QUICK: &str = "limits: { time_limit: 1 }";

/// Packs the scene's files below `prefix`, then whatever `more` adds, and verifies the archive.
fn verify_zip(scene: &Scene, prefix: &str, more: impl FnOnce(&mut ZipWriter<File>)) -> Ran {
    let path = scene.outside("packed.zip");
    let mut zip = ZipWriter::new(File::create(&path).unwrap());
    let root = scene.path("");
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten().filter(|e| e.path().is_file()) {
        let name = format!("{prefix}{}", entry.path().strip_prefix(&root).unwrap().display());
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&fs::read(entry.path()).unwrap()).unwrap();
    }
    more(&mut zip);
    zip.finish().unwrap();
    scene.json(&format!("verify '{}'", path.display()))
}

#[test]
fn a_zip_holds_a_package_or_its_folder() {
    let scene = package(QUICK, &["secret/1"]);
    verify_zip(&scene, "", |_| ()).exits(0).verdicts(&["AC"]);
    let link = |zip: &mut ZipWriter<File>| {
        for end in ["in", "ans"] {
            let name = format!("twice/data/secret/2.{end}");
            zip.add_symlink(name, format!("1.{end}"), SimpleFileOptions::default()).unwrap();
        }
    };
    verify_zip(&scene, "twice/", link).exits(0).case_verdicts(&["AC", "AC"]);
    let scene = super::polygon::polygon("", super::polygon::TESTS, &[("a.sh", "main", DOUBLE)]);
    verify_zip(&scene, "", |_| ()).exits(0).case_verdicts(&["AC"; 3]);
}

#[test]
fn a_zip_cannot_write_outside_its_folder() {
    let scene = package(QUICK, &["secret/1"]).with_own_cache();
    let (outside, options) = (scene.outside("outside"), SimpleFileOptions::default());
    fs::create_dir(&outside).unwrap();
    for name in ["../../../../outside/a".to_owned(), format!("{}/a", outside.display())] {
        let add = |zip: &mut ZipWriter<File>| zip.start_file(name, options).unwrap();
        verify_zip(&scene, "", add).exits(2).says("outside its folder");
    }
    let through_a_link = |zip: &mut ZipWriter<File>| {
        zip.add_symlink("door", outside.to_str().unwrap(), options).unwrap();
        zip.start_file("door/a", options).unwrap();
    };
    verify_zip(&scene, "", through_a_link).exits(2).says("door");
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);
}

#[test]
fn a_zip_that_would_grow_too_large_or_is_cut_short_is_refused() {
    let scene = package(QUICK, &["secret/1"]).with_own_cache();
    let copies = |zip: &mut ZipWriter<File>| {
        zip.start_file("zeros", SimpleFileOptions::default()).unwrap();
        zip.write_all(&vec![0; 1 << 20]).unwrap();
        (0..600).for_each(|n| zip.shallow_copy_file("zeros", &format!("zeros{n}")).unwrap());
    };
    verify_zip(&scene, "", copies).exits(2).says("more than 512 MiB");
    scene
        .write("cut.zip", b"PK\x03\x04 and no more")
        .json("verify cut.zip")
        .exits(2)
        .says("cannot unpack");
}

#[test]
fn a_symlink_cannot_lead_out_or_round_in_circles() {
    for place in
        ["data/secret/1.ans", "submissions/accepted/double.sh", "include/default/a", "problem.yaml"]
    {
        let scene = package(QUICK, &["secret/1"]);
        fs::write(scene.outside("private"), "hidden words\n").unwrap();
        fs::remove_file(scene.write(place, "").path(place)).unwrap();
        symlink(scene.outside("private"), scene.path(place)).unwrap();
        scene.json("verify").exits(2).says("outside the package").never_says("hidden words");
    }
    let scene = package(QUICK, &["secret/1"]);
    symlink(".", scene.path("data/secret/again")).unwrap();
    scene.json("verify .").exits(2).says("without end");
}

#[test]
fn a_search_for_problems_passes_over_other_archives() {
    let scene = Scene::new();
    for (archive, entry) in [("slides.zip", "talk/slides.tex"), ("TWICE.ZIP", "a/problem.yaml")] {
        let mut zip = ZipWriter::new(File::create(scene.path(archive)).unwrap());
        zip.start_file(entry, SimpleFileOptions::default()).unwrap();
        zip.finish().unwrap();
    }
    scene.write("._TWICE.zip", "a resource fork");
    scene.run("list").exits(0).says("TWICE").never_says("slides");
    scene.run("verify slides.zip").exits(2).says("holds no package");
    scene.write("cut.zip", "PK").run("list").exits(2).says("cannot unpack cut.zip");
}
