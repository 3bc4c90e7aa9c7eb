//! Finds the tests of an input that has several.

use bstr::ByteSlice;

use super::model::{Format, Item, Length};
use super::read;
use super::record::Site;
use crate::problem::roles::TestSplit;

/// An input has tests if it is one repeat, with nothing else but the line that counts or closes it.
pub fn series(format: &Format, input: &[u8]) -> Option<TestSplit> {
    let mut items = format
        .root
        .items
        .iter()
        .filter(|item| !matches!(item, Item::Check(_)));
    let (repeat, is_counted) = match (items.next()?, items.next(), items.next()) {
        (Item::Repeat(repeat), None, _) if !matches!(repeat.count, Length::Exact(_)) => {
            (repeat, false)
        }
        (Item::Line(_), Some(Item::Repeat(repeat)), None) => (repeat, true),
        _ => return None,
    };
    let record = read::record(format, input).ok()?;
    let line_start = |at: usize| input[..at].rfind_byte(b'\n').map_or(0, |end| end + 1);
    let blanks = repeat
        .body
        .rows()
        .take_while(|row| row.fields.is_empty())
        .count();
    let openings =
        (0..record.len()).filter(|&index| record.variable(index) == repeat.body.variables.start);
    let mut bounds: Vec<_> = openings
        .map(|index| {
            (0..blanks).fold(line_start(record.start(index)), |start, _| {
                line_start(start.saturating_sub(1))
            })
        })
        .collect();
    bounds.dedup();
    let has_all = bounds.len()
        == record
            .runs
            .iter()
            .find(|run| run.site == Site::Block(repeat.body.id as u16))?
            .length as usize;
    let heading = input[..*bounds.first()?].trim_ascii();
    let has_heading = !is_counted || heading == bounds.len().to_string().as_bytes();
    bounds.push(match repeat.sentinel {
        Some(_) => line_start(input.trim_ascii_end().len()),
        None => input.len(),
    });
    (has_all && has_heading).then_some(TestSplit { bounds, is_counted })
}
