package relay

import "slices"

// stalledPhase keeps a crowd from merging the mark away.
const stalledPhase = "stalled"

// Stall tells those who watch a node's rooms from here that these stand still, or that they go on.
func (r *Relay) Stall(node string, stalled bool) {
	r.tellMirrors(func(m *mirror) {
		if m.owner == node && (stalled || m.state == linked) {
			m.setStalled(stalled)
		}
	})
}

// setStalled shows each audience its last view again, with the field "stalled" or without it.
func (m *mirror) setStalled(stalled bool) {
	if stalled == m.stalled {
		return
	}
	m.stalled = stalled
	for player, view := range m.views {
		phase := ""
		if stalled {
			view, phase = slices.Concat(view[:len(view)-1], []byte(`,"stalled":true}`)), stalledPhase
		}
		if player == "" {
			m.crowd.Show(view, nil, phase)
		} else {
			m.seated[player].Show(view)
		}
	}
}
