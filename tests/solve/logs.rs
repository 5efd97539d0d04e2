//! Event logs: chances, times and real routes.

use crate::rows;
use crate::support::{Home, Screen};

/// Five claims. Two are paid directly, one is paid after a query, one stops at its query, and one
/// stops at once. A query sends a claim back to New.
const CLAIMS: &str = "\
case,state,date
1,New,2024-03-01
1,Paid,2024-03-03
2,New,2024-03-01
2,Paid,2024-03-05
3,New,2024-03-01
3,Query,2024-03-02
3,New,2024-03-04
3,Paid,2024-03-11
4,New,2024-03-01
4,Query,2024-03-02
5,New,2024-03-01
";

fn claims() -> Home {
    let home = Home::new();
    home.write("claims.csv", CLAIMS);
    home
}

#[test]
fn a_case_that_stops_counts_against_the_goal() {
    let home = Home::new();
    home.write("log.csv", "case,state\n1,New\n1,Paid\n2,New\n3,New\n4,New\n");
    let text = home.run("solve log.csv --to Paid --prefer probable");
    assert!(text.contains("ever reaching Paid is 0.25. In the log, 1 of 4 cases"), "{text}");
    assert!(text.contains("exactly this way is 0.25, and 1 case took it"), "{text}");
}

#[test]
fn the_first_screen_has_the_routes_and_a_large_one_their_bars() {
    let home = claims();
    let mut screen = Screen::open(&home, &format!("solve {}", home.path("claims.csv").display()));
    screen.shows("Route 1: 2 cases").hides("The commonest routes");
    screen.resize(160, 48).shows("route 1: 2 cases").shows("of 3 cases that got there");
}

#[test]
fn chances_times_and_routes_match_a_hand_calculation() {
    let home = claims();
    let table = |part: &str| home.run(&format!("solve claims.csv --format csv --show {part}"));
    // From New, 3 of 6 visits go to Paid and 2 to Query, whence 1 of 2 returns. So h = 1/2 + h/6, and
    // a claim that is paid makes the round trip of two moves 1/5 times.
    assert_eq!(
        table("states"),
        "state,chance,cases,reached,stopped,mean_moves,median_days\n\
         New,0.6,5,3,1,1.4,4\nPaid,1,3,3,3,0,0\nQuery,0.3,2,1,1,2.4,9\n"
    );
    assert_eq!(
        table("routes"),
        "cases,steps,median_days,path\n2,1,3,New Paid\n1,3,10,New Query New Paid\n"
    );
    assert_eq!(
        table("plan"),
        "from,to,steps,cost,path,route_chance,route_cases,goal_chance,median_days\n\
         New,Paid,1,1,New Paid,0.5,2,0.6,4\n"
    );
}

#[test]
fn the_likeliest_route_avoids_a_state_where_most_cases_stop() {
    let home = Home::new();
    let case = |(number, states): (usize, &str)| {
        states.chars().map(|state| format!("{number},{state}\n")).collect::<String>()
    };
    let cases = ["SaG", "Sa", "Sa", "Sa", "SbG", "SbG"].into_iter().enumerate().map(case);
    home.write("log.csv", format!("case,state\n{}", cases.collect::<String>()));
    assert_eq!(rows(&home.run("solve log.csv --to G --format csv"))[0][4], "S b G");
}

#[test]
fn a_route_that_nobody_took_is_said_to_be_one() {
    let home = Home::new();
    home.write("log.csv", "case,state\n1,a\n1,b\n2,b\n2,c\n");
    let text = home.run("solve log.csv --from a --to c");
    assert!(text.contains("0 of 1 case got there") && text.contains("no case in the log took it"));
    assert!(home.run("solve log.csv --from c --to a").contains("ever reaching a is 0."));
}

#[test]
fn the_bench_opens_on_the_chances_and_a_state_can_be_made_the_goal() {
    let home = claims();
    let mut screen = Screen::open(&home, &format!("solve {}", home.path("claims.csv").display()));
    screen.press("down").shows("ever reaching Paid is 0.60");
    insta::assert_snapshot!("chances_80x24", screen.draws_at_any_size().text());
    screen.press("G").shows("ever reaching Query is 0.33").shows("2 of 5 cases");
    screen.press("v").shows("2 cases, median 24 hours").shows("New → Query").draws_at_any_size();
    screen.press("v end").shows("The goal Query fires").shows("2 of 6");
}
