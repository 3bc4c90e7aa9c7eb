//! `sorted`, `increasing`, `nonincreasing` and `decreasing`.

use std::cmp::Ordering;

use super::distinct::Distinct;
use super::graph::Vertices;
use super::shape::{Check, DrawItems, Shape};
use crate::inputs::expression::Expression;
use crate::inputs::value::Value;

#[derive(Clone, Copy)]
pub struct Sorted {
    pub is_strict: bool,
    pub is_reversed: bool,
}

struct Previous {
    item: Vec<Value>,
    order: Sorted,
}

impl Shape for Sorted {
    fn adjective(&self) -> &'static str {
        match (self.is_strict, self.is_reversed) {
            (false, false) => "sorted",
            (true, false) => "increasing",
            (false, true) => "nonincreasing",
            (true, true) => "decreasing",
        }
    }

    fn check(&self, _: Option<Vertices>) -> Result<Box<dyn Check>, &'static str> {
        Ok(Box::new(Previous {
            item: Vec::new(),
            order: *self,
        }))
    }

    fn most_items(&self, values: Expression, width: usize) -> Option<Expression> {
        Distinct
            .most_items(values, width)
            .filter(|_| self.is_strict)
    }

    fn draws(&self) -> Option<DrawItems> {
        Distinct.draws().filter(|_| self.is_strict)
    }

    fn arrange(&self, items: &mut [&[Value]]) {
        items.sort_unstable();
        if self.is_reversed {
            items.reverse();
        }
    }
}

impl Check for Previous {
    fn add(&mut self, item: &[Value]) -> Result<(), &'static str> {
        match (item.cmp(&self.item), self.order.is_reversed) {
            _ if self.item.is_empty() => {}
            (Ordering::Less, false) => {
                return Err("is less than the one before, but they must be sorted");
            }
            (Ordering::Greater, true) => {
                return Err("is greater than the one before, but they must not rise");
            }
            (Ordering::Equal, _) if self.order.is_strict => {
                return Err("equals the one before, but they must differ");
            }
            _ => {}
        }
        item.clone_into(&mut self.item);
        Ok(())
    }
}
