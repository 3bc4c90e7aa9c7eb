//! Finds the cases of each source that is named without any.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::{Choice, Gatherer};
use crate::base::cancel;
use crate::base::files::mounts::original;
use crate::base::files::paths;
use crate::base::text::{phrase, shell};
use crate::discover::plan::items::Item;
use crate::discover::plan::scope::Reach;
use crate::discover::scan::{self, Claims, Name, Relation};
use crate::model::corpus;
use crate::model::omission::{Omission, Reason};
use crate::problem::Rule;

impl Gatherer<'_> {
    /// Each source gets its own cases. Those that have the same ones are judged as one problem.
    pub(super) fn add_for_sources(&mut self, items: &[Item], sources: &[&PathBuf]) {
        let (ownership, mut claims) = (&self.survey.ownership, Claims::default());
        let claim = |(index, item): (usize, &Item)| {
            let is_plain = !matches!(item.root.reach, Reach::TestsOf(_))
                && item.files.manifest.is_none()
                && item.files.own_settings.is_none();
            let owner = is_plain.then(|| ownership.owner(&original(&item.file)));
            claims.add(index, owner.flatten(), ownership)
        };
        let owners: Vec<_> = items.iter().enumerate().map(claim).collect();

        let mut times_listed = vec![0; items.len()];
        let mut sharers = BTreeMap::<Vec<usize>, (Vec<_>, Vec<_>)>::new();
        for &source in sources.iter().take_while(|_| !cancel::is_interrupted()) {
            let listed = self.shortlist(items, &claims, source);
            listed.iter().for_each(|&index| times_listed[index] += 1);
            let taken = self.choose(
                &Vec::from_iter(listed.iter().map(|&index| &items[index])),
                source,
                sources.len() > 1,
            );
            let (indices, rules) = taken
                .into_iter()
                .map(|(place, rule)| (listed[place], rule))
                .unzip();
            sharers
                .entry(indices)
                .or_insert((rules, Vec::new()))
                .1
                .push(source.clone());
        }
        for ((item, owner), times) in items.iter().zip(owners).zip(times_listed) {
            if let Some(owner) = owner.filter(|_| times < sources.len() && !item.is_unused()) {
                self.gathered
                    .others
                    .insert(item.file.clone(), paths::name(&owner));
            }
        }
        for (indices, (rules, sources)) in sharers {
            for (index, rule) in indices.into_iter().zip(rules) {
                self.gathered.others.remove(&items[index].file);
                self.add(&items[index], Choice::Among(sources.clone()), rule, None);
            }
        }
    }

    /// Lists the items that can change what a source gets. If it has no cases of its own, all of them can.
    fn shortlist(&self, items: &[Item], claims: &Claims, source: &Path) -> Vec<usize> {
        let near = claims.on(source, false);
        let cases = near
            .iter()
            .map(|&index| &items[index])
            .filter(|item| !item.is_unused());
        let relations: Vec<_> = cases.map(|item| self.relation(item, source)).collect();
        if relations.iter().all(|relation| relation.rule().is_none()) {
            return (0..items.len()).collect();
        }
        // The folder of another problem may yet turn out to hold the source's own cases.
        let is_unnamed = |relation: &Relation| {
            relation.rule() != Some(Rule::Named)
                && relation.other().is_none_or(|other| other.is_dir())
        };
        claims.on(source, relations.iter().any(is_unnamed))
    }

    fn relation(&self, item: &Item, source: &Path) -> Relation {
        match (&item.root.reach, &item.files.manifest) {
            (Reach::TestsOf(takers), _) => match takers.iter().any(|own| own == source) {
                true => Relation::Own(Rule::Named),
                false => Relation::Of(takers[0].clone()),
            },
            (_, Some(package)) if source.starts_with(&package.root) => Relation::Own(Rule::Beside),
            _ if self.is_stated_for(item, source) => Relation::Own(Rule::Beside),
            _ => self
                .survey
                .ownership
                .relation(source, &original(&item.file)),
        }
    }

    /// Returns the indices of the items that are for a source, each with the rule that says so.
    fn choose(
        &mut self,
        items: &[&Item],
        source: &Path,
        is_one_of_several: bool,
    ) -> Vec<(usize, Option<Rule>)> {
        let mut relations: Vec<_> = items
            .iter()
            .map(|item| self.relation(item, source))
            .collect();
        // A folder that holds one of the source's own cases is no other problem's.
        let own = items
            .iter()
            .zip(&relations)
            .filter(|(_, relation)| relation.rule().is_some());
        let own_folders: HashSet<_> = own.flat_map(|(item, _)| item.file.ancestors()).collect();
        for relation in &mut relations {
            if relation
                .other()
                .is_some_and(|other| own_folders.contains(&**other))
            {
                *relation = Relation::Open;
            }
        }
        let of_cases = || {
            items
                .iter()
                .zip(&relations)
                .filter(|(item, _)| !item.is_unused())
        };
        let rules: BTreeSet<_> = of_cases()
            .flat_map(|(_, relation)| relation.rule())
            .collect();
        let owners: BTreeSet<_> = of_cases()
            .flat_map(|(_, relation)| relation.other())
            .collect();
        // With no cases of its own, a source may be for the one problem here that has no source, or be a
        // new try at the only problem.
        let has_label = |source: &Path| {
            Name::of_source(source).is_label() || Name::of_folder(scan::home(source)).is_label()
        };
        let is_peer = |owner: &&PathBuf| {
            has_label(source)
                && (Name::of_source(owner).is_label()
                    || has_label(owner) && scan::home(owner) != scan::home(source))
        };
        let unsolved: Vec<_> = owners.iter().filter(|owner| owner.is_dir()).collect();
        let adopted = match unsolved[..] {
            [only] => Some(only),
            _ => owners.first().filter(|_| owners.len() == 1),
        };
        let adopted = adopted.filter(|owner| rules.is_empty() && !is_peer(owner));
        let has_unnamed = of_cases().any(|(_, relation)| {
            relation.other().is_none() && relation.rule() != Some(Rule::Named)
        });

        let mut taken = Vec::new();
        for (index, (item, relation)) in items.iter().zip(&relations).enumerate() {
            match relation.other().filter(|owner| Some(owner) != adopted) {
                None if self.is_stray(item) => self.leave_outside(item),
                None => taken.push((index, relation.rule())),
                Some(_) if item.is_unused() => {}
                Some(owner) if has_unnamed && matches!(relation, Relation::NamedAfter(_)) => {
                    let name = paths::name(source);
                    let fault = format!(
                        "is named after {}, but may be a case of {name} too",
                        paths::name(owner)
                    );
                    let remedy = format!(
                        "name the cases, as in `casecheck . {}`",
                        shell::quote(&name)
                    );
                    let omission = Omission::new(Reason::UnclearOwner, &item.file, fault, &remedy);
                    self.gathered.omissions.push(omission);
                }
                Some(owner) => drop(
                    self.gathered
                        .others
                        .insert(item.file.clone(), paths::name(owner)),
                ),
            }
        }
        // Where a lone source has no cases and nor has any other, the plan as a whole says so.
        if (is_one_of_several || !owners.is_empty())
            && taken.iter().all(|(index, _)| items[*index].is_unused())
        {
            let others = corpus::sorted_names(&Vec::from_iter(owners.into_iter().cloned()));
            let cause = match others.is_empty() {
                true => String::new(),
                false => format!(", since those here belong to {}", phrase::listed(others)),
            };
            self.gathered.sources_without_cases.push(format!(
                "{} has no cases{cause}; put 1.in and 1.out into a folder {} beside it, or name a folder of cases",
                paths::name(source),
                paths::lossless(source.file_stem().unwrap_or_default()),
            ));
        }
        taken
    }
}
