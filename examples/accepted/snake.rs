//! There is no body: a cell is taken if the head entered it within the last `length` seconds.

use std::collections::{HashMap, HashSet};

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let mut word = || words.next().unwrap();
    let number = |word: &str| word.parse::<i32>().unwrap();
    let size = number(word());
    let mut apples: HashSet<_> = (0..number(word()))
        .map(|_| (number(word()), number(word())))
        .collect();
    let turns: HashMap<_, _> = (0..number(word()))
        .map(|_| (number(word()), word()))
        .collect();

    let mut entered = HashMap::from([((1, 1), 0)]);
    let (mut head, mut step, mut length) = ((1, 1), (0, 1), 1);
    for second in 1.. {
        head = (head.0 + step.0, head.1 + step.1);
        let is_inside = (1..=size).contains(&head.0) && (1..=size).contains(&head.1);
        if !is_inside
            || entered
                .insert(head, second)
                .is_some_and(|then| second - then <= length)
        {
            return println!("{second}");
        }
        length += i32::from(apples.remove(&head));
        step = match turns.get(&second) {
            Some(&"L") => (-step.1, step.0),
            Some(_) => (step.1, -step.0),
            None => step,
        };
    }
}
