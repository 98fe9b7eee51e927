//! Checks that a parsed description is whole: each name is defined once, and each type resolves.

use crate::declaration::Type;
use crate::layout::Shape;
use crate::model::{Description, Kind, Table};

impl Description {
    pub(crate) fn index_and_validate(&mut self) -> Result<(), String> {
        for (s, section) in self.sections.iter().enumerate() {
            for (i, item) in section.items.iter().enumerate() {
                let Some(name) = item.kind.type_name() else { continue };
                if let Some((s, i)) = self.types.insert(name.to_owned(), (s, i)) {
                    let first = &self.sections[s].items[i].origin;
                    return Err(format!("{}: `{name}` is already defined at {first}", item.origin));
                }
            }
        }
        for table in &self.tables {
            self.check_table(table).map_err(|error| format!("{}: {error}", table.origin))?;
        }
        for item in self.sections.iter().flat_map(|section| &section.items) {
            self.check_item(&item.kind).map_err(|error| format!("{}: {error}", item.origin))?;
        }
        Ok(())
    }

    pub(crate) fn known_table(&self, name: &str) -> Result<&Table, String> {
        self.tables.iter().find(|table| table.name == name).ok_or(format!("no table is called `{name}`"))
    }

    /// Every type that an item mentions.
    pub(crate) fn types_used<'a>(&'a self, kind: &'a Kind) -> Vec<&'a Type> {
        let of_arguments = |name| {
            let calls = self.table(name).calls.iter();
            calls.flat_map(|call| call.signature.types().skip(1))
        };
        match kind {
            Kind::Typedef(declaration) => vec![&declaration.ty],
            Kind::Callback(signature) | Kind::Function(signature) => signature.types().collect(),
            Kind::Record { record, .. } => (record.declarations().into_iter().map(|field| &field.ty))
                .chain(record.all_tables().into_iter().flat_map(of_arguments))
                .collect(),
            _ => Vec::new(),
        }
    }

    fn check_item(&self, kind: &Kind) -> Result<(), String> {
        match kind {
            Kind::Include(path) if self.sections.iter().all(|section| section.path != *path) => {
                return Err(format!("no header is called `{path}`"));
            }
            Kind::Record { record, .. } => {
                record.all_tables().into_iter().try_for_each(|t| self.known_table(t).map(drop))?
            }
            _ => {}
        }
        self.types_used(kind).into_iter().try_for_each(|ty| self.check_type(ty))
    }

    fn check_table(&self, table: &Table) -> Result<(), String> {
        for (slot, call) in table.calls.iter().enumerate() {
            let name = &call.signature.name;
            if table.calls[..slot].iter().any(|earlier| earlier.signature.name == *name) {
                return Err(format!("`{name}` is listed twice"));
            }
            call.signature
                .types()
                .try_for_each(|ty| self.check_type(ty))
                .map_err(|e| format!("{name}: {e}"))?;
        }
        Ok(())
    }

    fn check_type(&self, ty: &Type) -> Result<(), String> {
        match self.try_shape(&ty.base) {
            None => Err(format!("the type `{}` is not described", ty.base)),
            Some(Shape::Unsized) if !ty.is_pointer() && !ty.is_void() => {
                Err(format!("`{}` is opaque, so it can only be pointed to", ty.base))
            }
            Some(_) => Ok(()),
        }
    }
}
