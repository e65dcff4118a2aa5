impl Argument for Option<Box<super::ListNode>> {
    fn read(from: &mut Channel) -> Self {
        let mut first = None;
        let mut end = &mut first;
        for _ in 0..from.read_word(b"L") {
            let node = super::ListNode { val: Argument::read(from), next: None };
            from.read_head();
            end = &mut end.insert(Box::new(node)).next;
        }
        first
    }
}

impl Answer for Option<Box<super::ListNode>> {
    fn write(&self, to: &mut Channel) {
        let nodes = || std::iter::successors(self.as_ref(), |node| node.next.as_ref());
        to.write_head(b'L', nodes().count() as i64);
        for (node, next) in nodes().zip(2..) {
            node.val.write(to);
            to.write_head(b'i', if node.next.is_some() { next } else { 0 });
        }
    }
}
