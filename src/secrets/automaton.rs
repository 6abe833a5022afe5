//! An Aho-Corasick automaton that favours small code and a quick build. The matcher's filter supplies the speed.

use std::ops::Range;

/// A trie of the patterns in breadth-first order, so that a node's children lie side by side.
pub struct Automaton {
    nodes: Vec<Node>,
    /// The byte that leads to each node.
    bytes: Vec<u8>,
}

/// The longest end of the text so far that begins a pattern. The default is the empty one.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct State(u32);

const ROOT: State = State(0);
const NO_PATTERN: u32 = u32::MAX;

#[derive(Clone)]
struct Node {
    depth: u32,
    /// The patterns that begin with this node's text.
    patterns: Range<u32>,
    children: Range<u32>,
    /// The next shorter end of this node's text that begins a pattern.
    fallback: State,
    /// The longest pattern that ends here.
    completed: u32,
}

impl Automaton {
    /// `patterns` are sorted, and none is empty.
    pub fn new(patterns: &[&[u8]]) -> Self {
        let all = 0..patterns.len() as u32;
        let root = Node { depth: 0, patterns: all, children: 0..0, fallback: ROOT, completed: NO_PATTERN };
        let mut automaton = Self { nodes: vec![root], bytes: vec![0] };
        let mut parent = 0;
        while parent < automaton.nodes.len() {
            automaton.add_children(parent, patterns);
            parent += 1;
        }
        automaton.nodes.shrink_to_fit();
        automaton
    }

    fn add_children(&mut self, parent: usize, patterns: &[&[u8]]) {
        let Node { depth, patterns: Range { mut start, end }, fallback, .. } = self.nodes[parent].clone();
        let next_byte = |pattern: u32| patterns[pattern as usize].get(depth as usize).copied();
        let first_child = self.nodes.len() as u32;
        while start < end {
            let (first, byte) = (start, next_byte(start));
            while start < end && next_byte(start) == byte {
                start += 1;
            }
            let Some(byte) = byte else { continue };
            let fallback = if depth == 0 { ROOT } else { self.step(fallback, byte) };
            let ends_here = patterns[first as usize].len() as u32 == depth + 1;
            let completed = if ends_here { first } else { self.node(fallback).completed };
            self.nodes.push(Node { depth: depth + 1, patterns: first..start, children: 0..0, fallback, completed });
            self.bytes.push(byte);
        }
        self.nodes[parent].children = first_child..self.nodes.len() as u32;
    }

    pub fn step(&self, mut state: State, byte: u8) -> State {
        loop {
            let Node { children, fallback, .. } = self.node(state);
            match self.bytes[children.start as usize..children.end as usize].binary_search(&byte) {
                Ok(child) => return State(children.start + child as u32),
                Err(_) if state == ROOT => return ROOT,
                Err(_) => state = *fallback,
            }
        }
    }

    pub fn depth(&self, state: State) -> usize {
        self.node(state).depth as usize
    }

    pub fn completed(&self, state: State) -> Option<usize> {
        let pattern = self.node(state).completed;
        (pattern != NO_PATTERN).then_some(pattern as usize)
    }

    /// How many of the text's last bytes could still grow into a pattern that `wanted` picks, given its index and that
    /// number of bytes.
    pub fn begun(&self, mut state: State, wanted: &dyn Fn(usize, usize) -> bool) -> usize {
        while state != ROOT {
            let node = self.node(state);
            if node.patterns.clone().any(|pattern| wanted(pattern as usize, node.depth as usize)) {
                break;
            }
            state = node.fallback;
        }
        self.depth(state)
    }

    fn node(&self, state: State) -> &Node {
        &self.nodes[state.0 as usize]
    }
}
