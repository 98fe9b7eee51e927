//! The description, once parsed.

use std::collections::HashMap;

use crate::declaration::{Declaration, Signature};
use crate::hip_tracer::TracerCall;

/// Every type, function and traced call of every API.
#[derive(Default)]
pub struct Description {
    pub(crate) sections: Vec<Section>,
    pub(crate) tables: Vec<Table>,
    /// In the order of their ids, from 1.
    pub(crate) hip_tracer_calls: Vec<Option<TracerCall>>,
    /// For each type's name, the indices of its section and of its item.
    pub(crate) types: HashMap<String, (usize, usize)>,
}

pub(crate) struct Section {
    /// The path of the header that declares these items.
    pub path: String,
    /// If another project owns these types: the C macro that picks its own or our stand-in.
    pub foreign: Option<String>,
    /// The Rust module that gets these items.
    pub module: Option<String>,
    pub doc: Vec<String>,
    pub items: Vec<Item>,
}

pub(crate) struct Item {
    pub doc: Vec<String>,
    /// The file and line, for errors.
    pub origin: String,
    pub kind: Kind,
}

pub(crate) enum Kind {
    Include(String),
    /// Lines of C, copied as they are.
    Verbatim(Vec<String>),
    Define {
        name: String,
        value: u64,
    },
    Typedef(Declaration),
    Enum(Enum),
    Record {
        name: String,
        record: Record,
    },
    Callback(Signature),
    Function(Signature),
    /// Another project's type, of which only the class matters here.
    Sketch {
        name: String,
        class: Class,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Enum,
    Handle,
    /// Only ever pointed to.
    Opaque,
}

pub(crate) struct Enum {
    pub name: String,
    pub values: Vec<Enumerator>,
}

pub(crate) struct Enumerator {
    pub name: String,
    pub value: i64,
    pub doc: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Record {
    pub is_union: bool,
    /// Its tag in C, if that isn't its name.
    pub tag: Option<String>,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub(crate) enum Member {
    Field {
        declaration: Declaration,
        doc: Option<String>,
    },
    Nested {
        name: Option<String>,
        record: Record,
    },
    /// One struct of arguments for each call of the named table.
    Calls(String),
}

/// A dispatch table. A call's position is its slot and its operation id.
pub(crate) struct Table {
    pub name: String,
    pub doc: Vec<String>,
    pub origin: String,
    /// The byte offset of slot 0.
    pub first_slot: usize,
    pub calls: Vec<Call>,
    /// It is another numbering of other tables' calls, and no runtime has it.
    pub is_view: bool,
}

#[derive(Clone)]
pub(crate) struct Call {
    pub signature: Signature,
    /// The runtime's version macro, and its value when the call appeared.
    pub since: Option<(String, u32)>,
}

impl Description {
    pub(crate) fn find(&self, type_name: &str) -> Option<(&Section, &Kind)> {
        let &(section, item) = self.types.get(type_name)?;
        Some((&self.sections[section], &self.sections[section].items[item].kind))
    }

    pub(crate) fn dispatch_tables(&self) -> impl Iterator<Item = &Table> {
        self.tables.iter().filter(|table| !table.is_view)
    }

    pub(crate) fn table(&self, name: &str) -> &Table {
        self.tables.iter().find(|table| table.name == name).expect("table names were validated")
    }
}

impl Kind {
    /// The name of the type that this item defines.
    pub fn type_name(&self) -> Option<&str> {
        match self {
            Kind::Typedef(Declaration { name, .. })
            | Kind::Enum(Enum { name, .. })
            | Kind::Record { name, .. }
            | Kind::Callback(Signature { name, .. })
            | Kind::Sketch { name, .. } => Some(name),
            _ => None,
        }
    }
}

impl Enum {
    pub fn is_signed(&self) -> bool {
        self.values.iter().any(|enumerator| enumerator.value < 0)
    }

    /// The enumerators, without the count that closes the list.
    pub fn named_values(&self) -> &[Enumerator] {
        match self.values.split_last() {
            Some((last, rest)) if last.name.ends_with("_LAST") || last.name.ends_with("_END") => rest,
            _ => &self.values,
        }
    }
}

impl Record {
    /// The tables whose arguments this union holds.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|member| match member {
            Member::Calls(table) => Some(table.as_str()),
            _ => None,
        })
    }

    /// As [`Self::tables`], with those of nested records.
    pub fn all_tables(&self) -> Vec<&str> {
        let nested = self.members.iter().flat_map(|member| match member {
            Member::Nested { record, .. } => record.all_tables(),
            _ => Vec::new(),
        });
        self.tables().chain(nested).collect()
    }

    /// Every field, those of nested records included.
    pub fn declarations(&self) -> Vec<&Declaration> {
        let mut found = Vec::new();
        for member in &self.members {
            match member {
                Member::Field { declaration, .. } => found.push(declaration),
                Member::Nested { record, .. } => found.extend(record.declarations()),
                Member::Calls(_) => {}
            }
        }
        found
    }
}

impl Table {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.calls.iter().map(|call| call.signature.name.as_str())
    }

    /// The enum of this table's operation ids.
    pub fn ids(&self) -> Enum {
        let prefix = format!("ROCPROFILER_{}_API_ID_", self.name.to_uppercase());
        let values = (["NONE"].into_iter().chain(self.names()).chain(["LAST"]).zip(-1..))
            .map(|(name, value)| Enumerator { name: format!("{prefix}{name}"), value, doc: None });
        Enum { name: format!("rocprofiler_{}_api_id_t", self.name), values: values.collect() }
    }

    /// The struct of function pointers called `name`, after the type of each.
    pub fn dispatch(&self, name: &str) -> Result<Vec<Kind>, String> {
        let field = |text: &str| Ok(Member::Field { declaration: Declaration::parse(text)?, doc: None });
        let (mut kinds, mut members) = (Vec::new(), vec![field("uint64_t size")]);
        for Call { signature, .. } in &self.calls {
            let call = &signature.name;
            kinds.push(Kind::Callback(Signature { name: format!("{call}_fn_t"), ..signature.clone() }));
            members.push(field(&format!("{call}_fn_t {call}_fn")));
        }
        let members = members.into_iter().collect::<Result<_, String>>()?;
        kinds.push(Kind::Record {
            name: name.to_owned(),
            record: Record { is_union: false, tag: None, members },
        });
        Ok(kinds)
    }
}

impl Call {
    /// The struct in which a tool gets this call's arguments.
    pub fn arguments(&self) -> Record {
        let fields = self.signature.parameters.iter().cloned();
        let members = fields.map(|declaration| Member::Field { declaration, doc: None }).collect();
        Record { is_union: false, tag: None, members }
    }
}
