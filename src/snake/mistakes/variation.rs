//! The ways in which a mistaken solver can depart from the right one.

use std::cmp::Ordering;

use crate::roles::Effect;
use crate::snake::game::{Game, printed};
use crate::snake::simulate::{self, Course, Twist};

#[derive(Clone, Copy)]
pub enum Variation {
    /// It plays another game than the one that was given.
    Misreads(fn(&mut Game)),
    Plays(Twist),
    /// It has a second loop for the time after the last turn, and the twist is in that.
    EndsWith(Twist),
    /// It plays rightly, and prints this.
    Prints(fn(&Game, &Course) -> u32),
    /// It crashes at the second that this gives.
    Crashes(fn(&Game, &Course) -> Option<u32>),
    /// It crashes during the second that this gives, unless that one is fatal and it sees so first.
    CrashesDuring(fn(&Game) -> u32),
    /// It does anything at all from the second that this gives.
    Derails(fn(&Game, &Course) -> Option<u32>),
}

impl Variation {
    pub fn effect(self, game: &Game, right: &Course) -> Effect {
        let seconds = match self {
            Self::Misreads(misread) => Some(simulate::play(&game.edited(misread)).seconds),
            Self::Plays(_) | Self::EndsWith(_) => {
                simulate::watch(game, |is_ending| self.twist(is_ending), |_| {})
                    .map(|course| course.seconds)
            }
            Self::Prints(answer) => Some(answer(game, right)),
            Self::Crashes(when) => {
                return when(game, right).map_or(Effect::Harmless, |_| Effect::Dies);
            }
            Self::CrashesDuring(second) => {
                return match right.seconds.cmp(&second(game)) {
                    Ordering::Less => Effect::Harmless,
                    Ordering::Equal => Effect::Uncertain,
                    Ordering::Greater => Effect::Dies,
                };
            }
            Self::Derails(when) => {
                return when(game, right).map_or(Effect::Harmless, |_| Effect::Undefined);
            }
        };
        match seconds {
            Some(seconds) if seconds == right.seconds => Effect::Harmless,
            Some(seconds) => Effect::Prints(printed(seconds)),
            None => Effect::Dies,
        }
    }

    /// Gives the first second in which the mistaken game departs from the right one.
    pub fn first_matters(self, game: &Game) -> u32 {
        let (right, course) = simulate::history(game);
        let wrong = match self {
            Self::Misreads(misread) => simulate::history(&game.edited(misread)).0,
            Self::Plays(_) | Self::EndsWith(_) => {
                simulate::moments(game, |is_ending| self.twist(is_ending))
            }
            Self::Prints(answer) if answer(game, &course) + 1 < course.seconds => {
                return answer(game, &course);
            }
            Self::Prints(_) => return course.seconds,
            Self::CrashesDuring(second) => return second(game),
            Self::Crashes(when) | Self::Derails(when) => {
                return when(game, &course).unwrap_or(course.seconds);
            }
        };
        right
            .iter()
            .zip(&wrong)
            .take_while(|(right, wrong)| right == wrong)
            .count() as u32
    }

    fn twist(self, is_ending: bool) -> Twist {
        match self {
            Self::Plays(twist) => twist,
            Self::EndsWith(twist) if is_ending => twist,
            _ => Twist::None,
        }
    }
}
