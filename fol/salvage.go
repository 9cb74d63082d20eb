package fol

import "slices"

// salvage keeps what can still be checked in a part with syntax errors. Whatever uses a name that a
// faulty declaration meant to define is dropped, since its error would only be an echo.
func (p *part) salvage() {
	lost := p.lostNames()
	usesLost := func(n *node) bool {
		return n != nil && n.find(func(m *node) bool { return (m.op == opName || m.op == opCall) && lost[m.text] }) != nil
	}
	for known := 0; known < len(lost); {
		known = len(lost)
		drop := func(name token, value *node) bool {
			if usesLost(value) {
				lost[name.text] = true
				return true
			}
			return false
		}
		p.lets = slices.DeleteFunc(p.lets, func(d definition) bool { return drop(d.name, d.body) })
		p.topics = slices.DeleteFunc(p.topics, func(d topicDeclaration) bool { return drop(d.name, d.set) })
	}
	p.rules = slices.DeleteFunc(p.rules, func(s statement) bool { return usesLost(s.formula) })
}

// lostNames returns the names that follow "let" or "topics" in the text, but were not declared.
func (p *part) lostNames() map[string]bool {
	lost, src, keyword := map[string]bool{}, &source{p.Name, p.Text}, ""
	for t := lexAt(src, 0); t.kind != endToken; t = lexAt(src, t.at.end) {
		switch {
		case t.kind == symbolToken && slices.Contains([]string{"topics", "let", "rule", "="}, t.text):
			keyword = t.text
		case t.kind == nameToken && keyword == "let":
			lost[t.text], keyword = true, ""
		case (t.kind == nameToken || t.kind == stringToken) && keyword == "topics":
			lost[t.text] = true
		}
	}
	for _, d := range p.lets {
		delete(lost, d.name.text)
	}
	for _, d := range p.topics {
		delete(lost, d.name.text)
	}
	return lost
}
