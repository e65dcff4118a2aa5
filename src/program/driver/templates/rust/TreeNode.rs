type Tree = Option<std::rc::Rc<std::cell::RefCell<super::TreeNode>>>;

impl Argument for Tree {
    fn read(from: &mut Channel) -> Self {
        let count = from.read_word(b"T") as usize;
        let leaf = || super::TreeNode { val: 0, left: None, right: None };
        let node = |number| (number > 0).then(|| std::rc::Rc::new(leaf().into()));
        let nodes: Vec<Tree> = (0..=count).map(node).collect();
        for node in nodes.iter().flatten() {
            let mut node = node.borrow_mut();
            node.val = Argument::read(from);
            node.left = nodes[usize::read(from)].clone();
            node.right = nodes[usize::read(from)].clone();
        }
        nodes[count.min(1)].clone()
    }
}

impl Answer for Tree {
    fn write(&self, to: &mut Channel) {
        let mut nodes: Vec<_> = self.iter().cloned().collect();
        let mut numbers: std::collections::HashMap<_, _> =
            nodes.iter().map(|root| (root.as_ptr(), 1)).collect();
        let mut table = Vec::new();
        while let Some(node) = nodes.get(table.len()).cloned() {
            let node = node.borrow();
            let links = [&node.left, &node.right].map(|link| {
                let Some(child) = link else { return 0 };
                *numbers.entry(child.as_ptr()).or_insert_with(|| {
                    nodes.push(child.clone());
                    nodes.len()
                })
            });
            table.push((node.val, links));
        }
        to.write_head(b'T', table.len() as i64);
        for (val, links) in table {
            val.write(to);
            links.iter().for_each(|number| number.write(to));
        }
    }
}
