//! What happens in a game, in the words of a pattern.

use std::collections::HashSet;

use super::game::{Cell, Game, Heading, START, Side};
use super::simulate::{self, Course, Moment, Obstacle};
use crate::problem::roles::Feature;

pub fn of(game: &Game) -> Vec<Feature> {
    let (moments, course) = simulate::history(game);
    let mut features = vec![
        Feature::size("N", game.size.into()),
        Feature::size("K", game.apples.len() as f64),
        Feature::size("L", game.turns.len() as f64),
        Feature::size("the game's length in seconds", course.seconds.into()),
        Feature::number(
            "the number of turns that the snake makes",
            course.turns_made as f64,
        ),
        Feature::number(
            "the number of apples that the snake eats",
            (course.length - 1) as f64,
        ),
        Feature::number("the last X", game.last_turn_second().into()),
        Feature::property(
            course.seconds > game.size.pow(2) as u32,
            "the game outlasts N² seconds",
            "the game ends within N² seconds",
        ),
        Feature::property(
            game.apples
                .iter()
                .any(|apple| apple.row.max(apple.column) == game.size),
            "an apple lies in row or column N",
            "no apple lies in row or column N",
        ),
        Feature::property(
            course.length <= game.apples.len(),
            "some apple is never eaten",
            "every apple is eaten",
        ),
    ];
    let events = [
        ending(game, &moments, &course),
        way(game, &moments),
        turns(game, &moments, &course),
    ];
    for (happens, event) in events.into_iter().flatten() {
        features.push(Feature::property(
            happens,
            format!("the snake {event}"),
            format!("the snake never {event}"),
        ));
    }
    features
}

/// Each says whether the snake does something.
type Events = Vec<(bool, String)>;

fn ending(game: &Game, moments: &[Moment], course: &Course) -> Events {
    let (cell, heading) = course.crash;
    let hits_wall = course.obstacle == Obstacle::Wall;
    let hits_tail = !hits_wall && moments[moments.len() - course.length].head == cell;
    let has_just_eaten = moments
        .iter()
        .nth_back(1)
        .is_some_and(|before| before.length < course.length);
    let last_turn = game.last_turn_second();
    let has_just_turned = game
        .turns
        .iter()
        .any(|turn| turn.second + 1 == course.seconds);
    let mut events = owned([
        (!hits_wall, "hits itself"),
        (hits_wall, "hits a wall"),
        (hits_tail, "hits its tail"),
        (cell == START, "hits itself at (1, 1)"),
        (
            !hits_wall && has_just_eaten,
            "hits itself right after a meal",
        ),
        (
            cell.row.min(cell.column) == 0,
            "hits the top or the left wall",
        ),
        (
            cell.row.max(cell.column) > game.size,
            "hits the bottom or the right wall",
        ),
        (has_just_turned, "dies right after a turn"),
        (course.seconds > last_turn, "makes its last turn"),
        (
            course.seconds > last_turn + 1,
            "moves on after its last turn",
        ),
    ]);
    for wall in Heading::ALL {
        events.push((
            hits_wall && heading == wall,
            format!("hits the {} wall", wall.wall()),
        ));
    }
    events
}

fn way(game: &Game, moments: &[Moment]) -> Events {
    let is_meal = |second: usize| second > 0 && moments[second].length > moments[second - 1].length;
    let is_turn = |second: usize| moments[second].heading != moments[second - 1].heading;
    let follows_tail = |second: usize| {
        let just_freed = (second - 1).checked_sub(moments[second - 1].length);
        just_freed.is_some_and(|earlier| moments[earlier].head == moments[second].head)
    };
    let mut eaten = HashSet::new();
    let crosses_meal = |second: usize| {
        let head = moments[second].head;
        let was_eaten = eaten.contains(&head);
        eaten.extend(is_meal(second).then_some(head));
        was_eaten
    };
    let seconds = || 1..moments.len();
    let visits =
        |is_there: &dyn Fn(Cell) -> bool| seconds().any(|second| is_there(moments[second].head));
    let last_turn = game.last_turn_second() as usize;
    owned([
        (seconds().any(is_meal), "eats an apple"),
        (
            seconds().any(|second| is_meal(second) && second > last_turn),
            "eats after its last turn",
        ),
        (
            seconds().any(|second| is_meal(second) && is_turn(second)),
            "eats and turns in one second",
        ),
        (
            seconds().any(|second| is_meal(second) && is_meal(second - 1)),
            "eats twice in a row",
        ),
        (
            seconds().any(crosses_meal),
            "crosses a cell in which it has eaten",
        ),
        (
            seconds().any(follows_tail),
            "enters the cell that its tail has just left",
        ),
        (visits(&|cell| cell == START), "comes back to (1, 1)"),
        (
            visits(&|cell| cell.row.max(cell.column) == game.size),
            "reaches row or column N",
        ),
    ])
}

fn turns(game: &Game, moments: &[Moment], course: &Course) -> Events {
    let made = &game.turns[..course.turns_made];
    let is_quick = made
        .windows(2)
        .any(|pair| pair[0].second + 1 == pair[1].second);
    let mut events = owned([
        (is_quick, "turns in two seconds in a row"),
        (
            made.first().is_some_and(|turn| turn.second == 1),
            "turns at second 1",
        ),
    ]);
    for heading in Heading::ALL.into_iter().skip(1) {
        let faces = moments.iter().any(|moment| moment.heading == heading);
        events.push((faces, format!("heads {}", heading.name())));
    }
    for (side, name) in [(Side::Left, "left"), (Side::Right, "right")] {
        let own = || made.iter().filter(|turn| turn.side == side);
        events.push((own().next().is_some(), format!("turns {name}")));
        for heading in Heading::ALL {
            let happens = own().any(|turn| moments[turn.second as usize - 1].heading == heading);
            events.push((
                happens,
                format!("turns {name} while heading {}", heading.name()),
            ));
        }
    }
    events
}

fn owned<const COUNT: usize>(events: [(bool, &str); COUNT]) -> Events {
    events
        .map(|(happens, event)| (happens, event.to_owned()))
        .into()
}
