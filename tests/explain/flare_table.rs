//! Tables of flares, as catalogues publish them.

use jiff::civil::date;
use tacit::data::{ReadOptions, Source, Table};
use tacit::flare::FlareTable;
use tacit::{Error, Finding};

fn flares(text: &'static str) -> Result<(FlareTable, Vec<Finding>), Error> {
    let table = Table::read(&Source::new("t", text.as_bytes()), &ReadOptions::default())?;
    let mut notices = Vec::new();
    Ok((FlareTable::read(&table, &mut notices)?, notices))
}

#[test]
fn catalogues_are_the_same_under_their_own_names_and_spellings() {
    for text in [
        "time,region,class\n2024-03-14 23:50,13601,M2.3\n2024-03-14 01:00,,C1.0\n2024-03-16 02:00,13601,B5\n",
        "peak_time,start_time,goes_sat,fl_goescls,ar_noaanum\n2024-03-15T00:05,2024-03-14T23:50,16,M2.3,13601.0\n\
         2024-03-14T01:10,2024-03-14T01:00,16,C1,0\n2024-03-16T02:10,2024-03-16T02:00,16,B5.0,0\n",
        "Date;AR;Class\n14.03.2024;AR3601;m2,3/1F\n14.03.2024;NA;C\n16.03.2024;3601;A9,9\n",
    ] {
        let ((table, notices), day) = (flares(text).unwrap(), date(2024, 3, 14));
        assert_eq!([Some(13601), None].map(|it| table.counts(day, it)), [[0, 1, 0], [1, 1, 0]]);
        assert!(notices.len() == 1 && notices[0].message.contains("1 row with no region"));
    }
}

#[test]
fn faults_name_their_cause() {
    for (text, fault) in [
        (
            "time,region,class\n2024-03-14,3601,M1\n2024-03-14,3601,Q1\n",
            "line 3: column \"class\": \"Q1\"",
        ),
        ("time,region,class\n2024-03-14,3601,M1\n2024-03-14,S12,M1\n", "line 3: column \"region\""),
        ("time,region,class\n2024-03-14,3601,M1\n,3601,M1\n", "this flare has no time"),
        ("time,class\n2024-03-14,M1\n", "no column holds the flares' regions"),
    ] {
        let error = flares(text).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}
