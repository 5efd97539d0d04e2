use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use super::*;
use crate::elicit::{Event, Origin};

const SHOES: &str = "title = \"Shoes\"\nscale = [0, 10]\n\
    [[criteria]]\nname = \"Size\"\nlevels = [\"small\", \"large\"]\n\
    [[criteria]]\nname = \"Colour\"\nlevels = [\"red\", \"green\", \"blue\"]\n";

fn study(home: &TempDir, domain: &str) -> Study {
    Study::new(&Source::new("d.toml", domain.as_bytes().to_vec()), None, home.path()).unwrap()
}

fn rated(id: u64, case: [usize; 2], rating: f64) -> Event {
    Event::Rated {
        id,
        number: None,
        offsets: Default::default(),
        case: case.into(),
        rating,
        origin: Origin::Plan,
        expected: None,
        flagged: false,
    }
}

/// A folder in which Ann has given 2, 5 and 8, and the path of her journal.
fn begun() -> (TempDir, PathBuf) {
    let home = TempDir::new().unwrap();
    let events = [
        rated(1, [0, 0], 2.0),
        rated(2, [1, 1], 4.0),
        Event::Changed { id: 2, rating: 5.0 },
        rated(3, [1, 2], 8.0),
    ];
    study(&home, SHOES).journal("Ann").unwrap().0.append(&events).unwrap();
    let path = home.path().join("shoes/ann.jsonl");
    (home, path)
}

fn values(contents: &Contents) -> Vec<f64> {
    contents.record.ratings().iter().map(|rating| rating.value).collect()
}

#[test]
fn a_journal_cut_at_any_byte_keeps_its_whole_lines_and_goes_on() {
    let (home, path) = begun();
    let (bytes, study) = (std::fs::read(&path).unwrap(), study(&home, SHOES));
    for cut in (0..bytes.len()).step_by(3).chain([bytes.len() - 1]) {
        std::fs::write(&path, &bytes[..cut]).unwrap();
        let lines = bytes[..=cut].iter().filter(|&&byte| byte == b'\n').count();
        let kept: &[f64] =
            [&[][..], &[], &[2.0], &[2.0, 4.0], &[2.0, 5.0], &[2.0, 5.0, 8.0]][lines];
        study.journal("ann").unwrap().0.append(&[rated(9, [0, 1], 1.0)]).unwrap();
        let contents = &study.read().unwrap()[0];
        assert_eq!(
            (values(contents), contents.notices.len()),
            ([kept, &[1.0]].concat(), 0),
            "{cut}"
        );
    }
}

#[test]
fn damage_on_any_whole_line_and_a_newer_version_are_refused() {
    let (home, path) = begun();
    let text = std::fs::read_to_string(&path).unwrap();
    for (from, to, words) in [
        ("\"rating\":4.0", "\"rating\":4.0.", "line 3: the journal is damaged"),
        ("\"rating\":4.0", "\"rating\":40", "line 3: the journal is damaged"),
        ("\"rating\":8.0", "\"rating\":8,0", "line 5: the journal is damaged"),
        ("\"rating\":8.0", "\"rating\":[8.0", "line 5: the journal is damaged"),
        ("\"id\":3", "\"id\":1", "line 5: the journal is damaged"),
        ("\"version\":1", "\"version\":2", "format version 2, which is newer"),
    ] {
        std::fs::write(&path, text.replace(from, to)).unwrap();
        let error = study(&home, SHOES).journal("Ann").unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text.replace(from, to));
    }
}

#[test]
fn a_journal_that_an_editor_saved_again_reads_the_same() {
    let (home, path) = begun();
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))).unwrap();
    std::fs::write(home.path().join("shoes/answers.jsonl"), "{\"number\":1}\n").unwrap();
    assert_eq!(
        study(&home, SHOES).read().unwrap().iter().map(values).collect::<Vec<_>>(),
        [[2.0, 5.0, 8.0]]
    );
}

#[test]
fn a_copied_journal_counts_once_and_a_renamed_one_goes_on() {
    let (home, path) = begun();
    let copy = path.with_file_name("a copy.jsonl");
    std::fs::copy(&path, &copy).unwrap();
    study(&home, SHOES).journal("Ann").unwrap().0.append(&[rated(4, [0, 1], 1.0)]).unwrap();
    let [ann] = &study(&home, SHOES).read().unwrap()[..] else { panic!("Ann is one expert") };
    assert!(values(ann).len() == 4 && ann.notices[0].message.contains("a copy.jsonl is a second"));

    std::fs::rename(&path, path.with_file_name("bob.jsonl")).unwrap();
    assert!(study(&home, SHOES).journal("Bob").unwrap_err().to_string().contains("of Ann, not"));
    assert_eq!(values(&study(&home, SHOES).journal("Ann").unwrap().1), [2.0, 5.0, 8.0]);
    assert!(!path.exists());
}

#[test]
#[cfg(unix)]
fn a_linked_journal_stays_a_link_and_a_read_only_one_is_only_read() {
    use std::os::unix::fs::PermissionsExt;
    let ((home, path), elsewhere) = (begun(), TempDir::new().unwrap());
    let (study, target) = (study(&home, SHOES), elsewhere.path().join("kept.jsonl"));
    std::fs::rename(&path, &target).unwrap();
    std::os::unix::fs::symlink(&target, &path).unwrap();
    study.journal("Ann").unwrap().0.append(&[rated(4, [0, 1], 1.0)]).unwrap();
    std::fs::set_permissions(&target, PermissionsExt::from_mode(0o444)).unwrap();
    assert!(study.journal("Ann").unwrap_err().to_string().contains("read-only"));
    assert!(path.is_symlink() && values(&study.read().unwrap()[0]) == [2.0, 5.0, 8.0, 1.0]);
}

#[test]
fn one_expert_has_one_session_at_a_time() {
    let (home, _) = begun();
    let study = study(&home, SHOES);
    let first = study.journal("Ann").unwrap();
    assert!(study.journal(" ANN ").unwrap_err().to_string().contains("has locked"));
    assert!(study.journal("Bob").is_ok() && study.read().is_ok());
    drop(first);
}

#[test]
fn names_stay_apart_and_inside_the_folder() {
    let home = TempDir::new().unwrap();
    let (study, names) = (study(&home, SHOES), ["../up", "a b", "a-b", "a/b", "a_b", "李"]);
    names.iter().for_each(|name| drop(study.journal(name).unwrap()));
    assert!(study.read().unwrap().iter().map(|contents| &contents.expert).eq(names));
    assert!(study.journal(" ").is_err() && study.journal(&"x".repeat(300)).is_err());
}

#[test]
fn an_edit_sets_aside_what_no_longer_fits_until_it_is_undone() {
    let (home, _) = begun();
    let forbidding = format!("{SHOES}[[forbidden]]\nColour = \"blue\"");
    for (domain, kept, words) in [
        (
            SHOES.replace("\"green\", ", ""),
            &[2.0, 8.0][..],
            "\"green\" is no longer a level of \"Colour\"",
        ),
        (forbidding, &[2.0, 5.0], "now forbidden"),
        (SHOES.replace("0, 10", "0, 100"), &[20.0, 50.0, 80.0], "converted to 0 to 100"),
        (
            SHOES.split("[[criteria]]\nname = \"C").next().unwrap().into(),
            &[2.0, 5.0, 8.0],
            "no longer a criterion",
        ),
    ] {
        let contents = study(&home, &domain).journal("Ann").unwrap().1;
        assert!(
            values(&contents) == kept && contents.notices[0].to_string().contains(words),
            "{contents:?}"
        );
    }
    let reordered = study(&home, &SHOES.replace("\"small\", \"large\"", "\"Large\", \"small\""));
    let contents = reordered.journal("Ann").unwrap().1;
    assert_eq!((&contents.record.ratings()[0].case[..], contents.notices.len()), (&[1, 0][..], 0));
}

#[test]
fn a_rename_keeps_its_ratings_but_another_quantity_does_not() {
    let (home, _) = begun();
    let once = SHOES.replace("green", "teal").replace("Size", "Fit");
    let twice = once.replace("teal", "cyan").replace("Colour", "Hue").replace("small", "10");
    for (domain, renames) in [(&once, 2), (&once, 0), (&twice, 3)] {
        let study = study(&home, domain);
        assert_eq!(study.notices().len(), renames);
        assert_eq!(values(&study.read().unwrap()[0]), [2.0, 5.0, 8.0]);
        assert_eq!(study.journal("Ann").unwrap().1.record.ratings()[1].case, [1, 1]);
    }
    assert_eq!(
        values(&study(&home, &twice.replace("\"10", "\"12")).read().unwrap()[0]),
        [5.0, 8.0]
    );
}

#[test]
fn ratings_on_two_scales_are_told_apart() {
    let (home, _) = begun();
    let wider = study(&home, &SHOES.replace("0, 10", "0, 100"));
    wider.journal("Ann").unwrap().0.append(&[rated(4, [0, 1], 7.0)]).unwrap();
    assert_eq!(values(&wider.read().unwrap()[0]), [20.0, 50.0, 80.0, 7.0]);
}

#[test]
fn a_domain_that_no_rating_fits_does_not_take_a_study_over() {
    let (home, _) = begun();
    let error = study(&home, &SHOES.replace("Size", "Width").replace("large", "wide"))
        .journal("Bob")
        .unwrap_err();
    assert!(error.to_string().contains("\"Width\" was not on the cases"), "{error}");
    assert_eq!(std::fs::read_to_string(home.path().join("shoes/domain.toml")).unwrap(), SHOES);
}

#[test]
fn no_mutation_of_a_journal_panics_or_leaves_a_rating_that_cannot_be() {
    let (home, path) = begun();
    let (bytes, study) = (std::fs::read(path).unwrap(), study(&home, SHOES));
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..5000 {
        let mut bytes = bytes.clone();
        for _ in 0..random.random_range(1..4) {
            let [at, from] = [(); 2].map(|()| random.random_range(0..bytes.len() - 9));
            let piece = [&bytes[from..from + 8], b"9", b"-", b"e99", b"\n", b"\xff", b""][from % 7]
                .to_vec();
            bytes.splice(at..at + from % 3, piece);
        }
        let Ok(Some(written)) = format::read(&Source::new("j", bytes)) else { continue };
        for rating in fit::to(study.domain(), written).0.record.ratings() {
            assert!(study.domain().allows(&rating.case) && (0.0..=10.0).contains(&rating.value));
        }
    }
}
