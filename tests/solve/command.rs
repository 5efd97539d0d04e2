//! `tacit solve` without a terminal.

use serde_json::{Value, json};

use crate::support::Home;
use crate::{LOG, rows};

const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n..@.\n..@.\n..@.\n";

fn row(home: &Home, arguments: &str) -> Vec<String> {
    rows(&home.run(&format!("solve {arguments} --format csv"))).remove(0)
}

#[test]
fn a_plan_is_one_row() {
    let (out, _) = Home::new().expect(0, "solve - --format csv", "S.#\n#.G\n");
    assert_eq!(out, "from,to,steps,cost,path\n\"0,0\",\"2,1\",3,3,\"0,0 1,0 1,1 2,1\"\n");
}

#[test]
fn puzzles_take_their_known_numbers_of_moves_by_either_method() {
    let home = Home::new();
    for method in ["default", "paper"] {
        assert_eq!(
            row(&home, &format!("hanoi:5 --method {method}"))[..3],
            ["AAAAA", "CCCCC", "31"]
        );
        let sussman = row(&home, &format!("blocks:3 --from AC/B --to CBA --method {method}"));
        assert_eq!(sussman[2..], ["3", "3", "AC/B A/B/C A/CB CBA"]);
    }
    assert!(home.run("solve blocks:7").contains("of 37,633 columns"));
}

#[test]
fn a_log_gives_the_most_probable_plan_or_the_shortest() {
    let home = Home::new();
    home.write("log.csv", LOG);
    assert!(home.fails(1, "solve log.csv").contains("pass --case to name"));
    let path = |options: &str| {
        shlex::split(&row(&home, &format!("log.csv --case order --state desk {options}"))[4])
            .unwrap()
    };
    assert_eq!(path("--prefer shortest"), ["New order", "Shipped"]);
    assert_eq!(path(""), ["New order", "Checked", "Shipped"]);
    home.write("short.toml", "[solve]\nprefer = \"shortest\"");
    assert_eq!(path("--config short.toml").len(), 2);
    let text = home.run("solve log.csv --case order --state desk --prefer probable");
    assert!(text.contains("exactly this way is 0.67"), "{text}");
}

#[test]
fn of_several_goals_the_cheapest_is_reached() {
    let home = Home::new();
    home.write("roads.csv", "From;To;Cost\na;b;2,5\na;c;1\nc;d;1,25\n");
    assert_eq!(row(&home, "roads.csv --from a --to b --to d"), ["a", "d", "2", "2.25", "a c d"]);
    assert_eq!(row(&home, "roads.csv --from a --to a"), ["a", "a", "0", "0", "a"]);
}

#[test]
fn a_column_of_costs_can_have_any_name() {
    let home = Home::new();
    home.write("roads.csv", "from,to,toll\na,b,2\nb,c,3\na,c,9\n");
    let (_, notices) = home.expect(0, "solve roads.csv --from a --to c", "");
    assert!(notices.contains("--cost toll"), "{notices}");
    assert_eq!(row(&home, "roads.csv --from a --to c --cost toll")[3..], ["5", "a b c"]);
}

#[test]
fn an_unreachable_goal_is_an_answer_and_is_said_plainly() {
    let home = Home::new();
    home.write("split.map", MAP);
    let (out, error) = home.expect(0, "solve split.map --from 0,0 --to 3,0 --format json", "");
    let expected = json!([{"from": "0,0", "to": "3,0", "steps": null, "cost": null, "path": null}]);
    assert_eq!(serde_json::from_str::<Value>(&out).unwrap(), expected);
    assert_eq!(error, "There is no way from 0,0 to 3,0.\n");
    assert!(home.run("solve example:maze --explore 5").contains("has learned no way"));
}

#[test]
fn a_scenario_has_a_row_for_each_problem_on_any_number_of_threads() {
    let home = Home::new();
    home.write("split.map", MAP);
    let three = "0 m 4 3 0 0 1 2 99\n0 m 4 3 0 0 3 0 99\n0 m 4 3 3 2 3 0 99\n";
    home.write("split.scen", format!("version 1\n{}", three.repeat(50)));
    for threads in ["1", "3"] {
        let mut command = home.command("solve split.map --scen split.scen --format csv");
        let out = command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout;
        let costs: Vec<_> = rows(&String::from_utf8(out).unwrap())
            .into_iter()
            .map(|mut row| row.remove(3))
            .collect();
        assert_eq!(costs.join("|"), ["2.41421356237||2"; 50].join("|"));
    }
    assert!(home.run("solve split.map --scen split.scen").contains("for 50 of 150 problems"));
}

#[test]
fn the_trace_has_every_step_and_follows_the_seed() {
    let home = Home::new();
    let trace = |options: &str| {
        home.run(&format!("solve hanoi:2 --trace t.jsonl {options}"));
        let parse = |line| serde_json::from_str::<Value>(line).unwrap();
        home.read("t.jsonl").lines().map(parse).collect::<Vec<_>>()
    };
    let steps = trace("");
    let events: Vec<_> = steps.iter().map(|step| step["event"].as_str().unwrap()).collect();
    assert_eq!(events.join(" "), "posed spread spread spread spread ignited fired fired fired");
    assert_eq!(
        (&steps[2]["columns"], &steps[2]["depths"]),
        (&json!(["AC", "BC"]), &json!([1.0, 1.0]))
    );
    assert_eq!(trace("--explore 30 --seed 4"), trace("--explore 30 --seed 4"));
    assert_ne!(trace("--explore 30 --seed 4"), trace("--explore 30 --seed 5"));
}

#[test]
fn the_report_holds_the_plan_and_names_stay_text() {
    let home = Home::new();
    home.run("solve example:maze --report maze.html");
    assert!(
        ["takes 50 moves", "<svg", "right 10"].iter().all(|it| home.read("maze.html").contains(it))
    );

    home.write("odd.csv", "from,to\n=1+1,<script>\n<script>,\x1b[2Jend\n");
    let problem = "odd.csv --from =1+1 --to \x1b[2Jend";
    assert!(!home.run(&format!("solve {problem} --report odd.html")).contains('\x1b'));
    assert!(
        home.read("odd.html").contains("&lt;script&gt;")
            && !home.read("odd.html").contains("<script>")
    );
    assert_eq!(row(&home, problem)[0], "'=1+1");
}

#[test]
fn a_refusal_names_its_cause() {
    let home = Home::new();
    home.write("split.map", MAP);
    for (status, arguments, cause) in [
        (1, "hanoi:20", "hanoi:20 has 3,486,784,401 states, and the limit is 4,194,304"),
        (1, "blocks:12", "12,470,162,233 states"),
        (1, "split.map --from 0,0 --to 2,0", "2,0 is a wall"),
        (1, "missing.map", "missing.map: cannot be read"),
        (2, "hanoi:x", "as in hanoi:4"),
        (2, "hanoi:3 --from AB", "each of the 3 discs"),
        (2, "split.map", "--from"),
        (2, "split.map --from 0,0", "--to"),
        (2, "split.map --from 0,0 --to 1,1 --trace split.map", "already in use"),
        (2, "example:maze --method paper --prefer probable", "no --prefer"),
        (2, "example:maze --learning statistical", "pass --method paper"),
        (2, "example:maze --show states", "needs a log of events"),
        (2, "example:maze --case id", "no columns to name"),
    ] {
        let error = home.fails(status, &format!("solve {arguments}"));
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}
