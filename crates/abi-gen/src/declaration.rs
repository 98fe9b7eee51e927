//! C declarations: a type with a name, and a function's signature.

use std::fmt;

#[derive(Clone)]
pub(crate) struct Type {
    /// As C spells it, without any array length: `const struct dim3 *`.
    pub text: String,
    /// What is left without qualifiers, tags and stars: `dim3`.
    pub base: String,
    /// For each star, innermost first, whether what it points to is `const`.
    pub pointers: Vec<bool>,
}

#[derive(Clone)]
pub(crate) struct Declaration {
    pub name: String,
    pub ty: Type,
    pub array: Option<usize>,
    pub bits: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Signature {
    pub name: String,
    pub returns: Type,
    pub parameters: Vec<Declaration>,
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(crate) fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("`{}` is not a number", text.trim()))
}

impl Type {
    fn parse(text: &str) -> Result<Type, String> {
        let (mut base, mut pointers, mut is_const) = (Vec::new(), Vec::new(), false);
        let spaced = text.replace('*', " * ");
        for word in spaced.split_whitespace() {
            match word {
                "const" => is_const = true,
                "*" => pointers.push(std::mem::take(&mut is_const)),
                "struct" | "union" | "enum" | "volatile" => {}
                _ if pointers.is_empty() && word.chars().all(is_word_char) => base.push(word),
                _ => return Err(format!("`{}` is not a type", text.trim())),
            }
        }
        Ok(Type { text: text.trim().to_owned(), base: base.join(" "), pointers })
    }

    pub fn is_pointer(&self) -> bool {
        !self.pointers.is_empty()
    }

    pub fn is_void(&self) -> bool {
        self.base == "void" && !self.is_pointer()
    }

    pub fn is_function_pointer(&self) -> bool {
        self.text.contains("(*)")
    }

    /// The type that this pointer points to.
    pub fn pointee(&self) -> Option<Type> {
        let star = self.text.rfind('*').filter(|_| !self.is_function_pointer())?;
        let pointers = self.pointers[..self.pointers.len() - 1].to_vec();
        Some(Type { text: self.text[..star].trim().to_owned(), base: self.base.clone(), pointers })
    }

    /// The C text that gives `name` this type.
    pub fn declare(&self, name: &str) -> String {
        match &self.text {
            text if self.is_function_pointer() => text.replacen("(*)", &format!("(*{name})"), 1),
            text if text.ends_with('*') => format!("{text}{name}"),
            text => format!("{text} {name}"),
        }
    }
}

impl Declaration {
    /// Reads `TYPE name`, `TYPE name[N]`, `TYPE name:BITS` or `TYPE (*name)(TYPES)`.
    pub fn parse(text: &str) -> Result<Declaration, String> {
        let text = text.trim();
        if let Some((returns, rest)) = text.split_once("(*") {
            let (name, parameters) = rest.split_once(')').ok_or(format!("`{text}` lacks a `)`"))?;
            let text = format!("{returns}(*){parameters}");
            let ty = Type { text, base: "void".to_owned(), pointers: vec![false] };
            return Ok(Declaration { name: name.to_owned(), ty, array: None, bits: None });
        }
        let (rest, bits) = match text.split_once(':') {
            Some((rest, bits)) => (rest, Some(number(bits)?)),
            None => (text, None),
        };
        let (rest, array) = match rest.strip_suffix(']').and_then(|rest| rest.split_once('[')) {
            Some((rest, length)) => (rest, Some(number(length)?)),
            None => (rest, None),
        };
        let (ty, name) = rest.split_at(rest.trim_end_matches(is_word_char).len());
        let ty = Type::parse(ty)?;
        if name.is_empty() || ty.base.is_empty() {
            return Err(format!("`{text}` needs both a type and a name"));
        }
        Ok(Declaration { name: name.to_owned(), ty, array, bits })
    }

    /// What follows the name: an array length or a bit width.
    pub fn suffix(&self) -> String {
        match (self.array, self.bits) {
            (Some(length), _) => format!("[{length}]"),
            (_, Some(bits)) => format!(" : {bits}"),
            _ => String::new(),
        }
    }
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.ty.declare(&self.name), self.suffix())
    }
}

impl Signature {
    /// Reads `TYPE name(PARAMETERS)`.
    pub fn parse(text: &str) -> Result<Signature, String> {
        let parts = text.trim().strip_suffix(')').and_then(|text| text.split_once('('));
        let (head, list) = parts.ok_or(format!("`{}` has no parameter list", text.trim()))?;
        let head = Declaration::parse(head)?;
        let mut depth = 0;
        let is_separator = |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        };
        let parameters = list.split(is_separator).filter(|part| !part.trim().is_empty());
        let parameters = parameters.map(Declaration::parse).collect::<Result<_, _>>()?;
        Ok(Signature { name: head.name, returns: head.ty, parameters })
    }

    /// The return type and each parameter's.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        [&self.returns].into_iter().chain(self.parameters.iter().map(|parameter| &parameter.ty))
    }
}
