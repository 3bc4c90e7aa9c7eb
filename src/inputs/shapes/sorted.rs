//! `sorted` and `increasing`.

use super::distinct::Distinct;
use super::graph::Vertices;
use super::shape::{Check, DrawItems, Shape};
use crate::inputs::expression::Expression;
use crate::inputs::value::Value;

pub struct Sorted {
    pub is_strict: bool,
}

struct Previous {
    item: Vec<Value>,
    is_strict: bool,
}

impl Shape for Sorted {
    fn adjective(&self) -> &'static str {
        if self.is_strict {
            "increasing"
        } else {
            "sorted"
        }
    }

    fn check(&self, _: Option<Vertices>) -> Result<Box<dyn Check>, &'static str> {
        Ok(Box::new(Previous {
            item: Vec::new(),
            is_strict: self.is_strict,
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
    }
}

impl Check for Previous {
    fn add(&mut self, item: &[Value]) -> Result<(), &'static str> {
        if *item < *self.item {
            return Err("is less than the one before, but they must be sorted");
        }
        if self.is_strict && item == self.item {
            return Err("equals the one before, but they must be increasing");
        }
        item.clone_into(&mut self.item);
        Ok(())
    }
}
