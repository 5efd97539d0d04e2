//! Tables and logs as people save them.

use super::super::{TimeUnit, World};
use super::*;
use crate::Finding;
use crate::data::{ReadOptions, Source};

fn read(text: &str) -> Result<(Graph, Vec<String>), String> {
    let source = Source::new("t", text.as_bytes().to_vec());
    let table = Table::read(&source, &ReadOptions::default()).unwrap();
    let mut notices = Vec::new();
    let graph = Graph::read(&table, &ColumnNames::default(), &mut notices)
        .map_err(|error| error.to_string())?;
    Ok((graph, notices.iter().map(Finding::to_string).collect()))
}

fn moves(graph: &Graph) -> Vec<String> {
    let describe = |&Transition { from, to, cost, count }| {
        format!("{}>{} cost {cost} x{count}", graph.name(from), graph.name(to))
    };
    graph.transitions().iter().map(describe).collect()
}

#[test]
fn repeated_transitions_add_their_counts_and_keep_the_least_cost() {
    let text = "From,To,Cost,Count,Note\na,NA,3,2,x\nNA,a,1,0,y\nA,NA,2.5,5,z\n";
    let (graph, notices) = read(text).unwrap();
    assert_eq!(moves(&graph), ["a>NA cost 2.5 x7"]);
    assert_eq!(notices.len(), 2, "{notices:?}");
    assert!(notices[1].ends_with("Note."));
}

#[test]
fn interleaved_cases_are_separated_and_ordered_by_time() {
    let text =
        "case,state,time\n1,new,1\n2,done,9\n1,paid,2\n2,new,3\n1,done,10\n3,new,4\n3,paid,5\n";
    let (graph, _) = read(text).unwrap();
    assert_eq!(moves(&graph), ["new>done cost 1 x1", "new>paid cost 1 x2", "paid>done cost 1 x1"]);
    assert_eq!(graph.default_ends(), (graph.find("NEW").ok(), vec![graph.find("done").unwrap()]));
}

#[test]
fn transitions_are_the_same_under_their_usual_names() {
    for header in [
        "Source,Target,Weight",
        "from,to,km",
        "From,To,Cost (EUR)",
        "src,dst,total cost",
        "from_city,to_city,distance_km",
        "State,NextState,Price",
    ] {
        let (graph, _) = read(&format!("{header}\na,b,25\nb,c,38\n")).unwrap();
        assert_eq!(moves(&graph), ["a>b cost 25 x1", "b>c cost 38 x1"], "{header}");
    }
}

#[test]
fn probabilities_become_counts_and_no_possible_move_is_lost() {
    let (graph, _) = read("from,to,probability\na,b,0.3\na,c,1e-9\na,d,0\n").unwrap();
    assert_eq!(moves(&graph), ["a>b cost 1 x300000", "a>c cost 1 x1"]);
}

#[test]
fn probabilities_that_fall_short_of_one_leave_a_chance_of_stopping() {
    let (graph, notices) = read("from,to,p\na,b,0.3\nb,a,0.33\nb,b,0.33\nb,c,0.33\n").unwrap();
    assert_eq!(graph.stops(), [700_000.0, 0.0, 0.0]);
    assert!(notices[1].contains("as from \"a\""), "{notices:?}");
}

#[test]
fn a_date_and_a_time_of_day_make_one_time() {
    let elapsed = |text| {
        let (graph, _) = read(text).unwrap();
        let log = graph.log().unwrap();
        log.cases().next().unwrap().elapsed(0, 1).zip(log.time_unit().cloned())
    };
    let split = "case,state,date,time\n1,a,2024-03-01,18:00\n1,b,2024-03-03,06:00\n";
    assert_eq!(elapsed(split), Some((1.5, TimeUnit::Days)));
    assert_eq!(
        elapsed("case,state,time\n1,a,2\n1,b,9\n"),
        Some((7.0, TimeUnit::Column("time".into())))
    );
    assert_eq!(elapsed("case,state\n1,a\n1,b\n"), None);
}

#[test]
fn a_log_is_the_same_however_its_times_are_kept() {
    for text in [
        // Newest first, with two events on one day.
        "case,state,date\n1,c,2024-03-02\n1,b,2024-03-01\n1,a,2024-03-01\n",
        "case,state,date,time\n1,b,2024-03-01,2:00 PM\n1,c,2024-03-02,08:00\n1,a,2024-03-01,9:30\n",
        "case,state,time\n1,a,09:00\n1,b,09:00:30\n1,c,10:15\n",
        "case,state,date,step\n1,b,2024-03-01,2\n1,c,2024-03-01,10\n1,a,2024-03-01,1\n",
        "case,state,opened,at\n1,b,2024-01-05,2024-03-02\n1,c,2024-01-05,2024-03-03\n1,a,2024-01-05,2024-03-01\n",
        "case,state,from,to\n1,b,2024-03-02,2024-03-03\n1,c,2024-03-03,2024-03-09\n1,a,2024-03-01,2024-03-02\n",
        "CaseID,ActivityName,EventTime\nx,b,1709280060\nx,c,1709280120\nx,a,1709280000\n",
        "case,state,step\n1,a,Look\n1,b,Decide\n1,c,Act\n",
        "case,state,source,destination\n1,a,Leeds,Hull\n1,b,Leeds,Hull\n1,c,Leeds,Hull\n",
    ] {
        let mut moves = moves(&read(text).unwrap().0);
        moves.sort();
        assert_eq!(moves, ["a>b cost 1 x1", "b>c cost 1 x1"], "{text}");
    }
}

#[test]
fn the_case_is_guessed_only_where_one_column_could_hold_it() {
    let log = |header| read(&format!("{header}\n1,7,Ann,a\n2,7,Bo,b\n3,8,Ann,a\n"));
    let (graph, notices) = log("Event ID,Ticket ID,Agent,Status").unwrap();
    assert_eq!(moves(&graph), ["a>b cost 1 x1"]);
    assert_eq!(notices[0], "Each \"Ticket ID\" is taken for one case.");
    assert!(log("Event ID,Ticket ID,Agent ID,Status").unwrap_err().contains("`case`"));
    assert!(log("Row,Ticket,Agent,Status").unwrap_err().contains("`case`"));
}

#[test]
fn cases_that_have_only_begun_do_not_make_the_start_the_goal() {
    let (graph, _) = read("case,state\n1,new\n1,done\n2,new\n3,new\n").unwrap();
    assert_eq!(graph.default_ends(), (Some(0), vec![1]));
}

#[test]
fn a_stray_full_stop_is_pointed_out() {
    let (_, notices) = read("from,to\nnew,paid\npaid.,done\n").unwrap();
    assert!(notices[0].starts_with("\"paid\" and \"paid.\" are two states"), "{notices:?}");
}

#[test]
fn faults_name_their_cause() {
    for (text, fault) in [
        ("from,to,cost\na,b,1\nb,c,-2\n", "t, line 3: column \"cost\": \"-2\" must be a number"),
        ("from,to,count\na,b,0.5\n", "t, line 2: column \"count\": \"0.5\" must be a whole"),
        ("from,to\na,b\nb,\n", "t, line 3: column \"to\": this cell is blank"),
        ("case,state,time\n1,a,1\n1,b,\n", "t, line 3: column \"time\": this event has no time"),
        ("case,state,time\n1,a,23:50\n1,b,00:10\n", "t, line 3: column \"time\": this may be"),
        ("case,state\n1,a\nNULL,b\n", "t, line 3: column \"case\": this event has no case"),
        ("case,state\n1,a\n2,b\n", "t: there are no transitions"),
        ("here,there\na,b\n", "t: a world is a maze drawn with #, a table with"),
    ] {
        assert!(read(text).unwrap_err().starts_with(fault), "{:?}", read(text));
    }
}

#[test]
fn costs_may_be_durations_or_in_several_units() {
    for [ab, bc, ac] in [["0:45", "0:30", "1:30"], ["0.75 h", "30 min", "1.5 h"]] {
        let (graph, _) =
            read(&format!("from,to,duration\na,b,{ab}\nb,c,{bc}\na,c,{ac}\n")).unwrap();
        assert_eq!(moves(&graph), ["a>b cost 0.75 x1", "a>c cost 1.5 x1", "b>c cost 0.5 x1"]);
    }
}
