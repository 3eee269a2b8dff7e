package lanes

// Turned returns the vector in which each lane holds what the lane offset places on does, round the circle.
func (v *Vector) Turned(offset int) (turned Vector) {
	words, shift := offset/64, uint(offset%64)
	for w := range turned {
		turned[w] = v[(w+words)%vectorWords]>>shift | v[(w+words+1)%vectorWords]<<(64-shift)
	}
	return turned
}

// TakeOver gives each of some lanes the bit of the lane offset places on.
func (v *Vector) TakeOver(lanes *Vector, offset int) {
	turned := v.Turned(offset)
	for w := range v {
		v[w] ^= (v[w] ^ turned[w]) & lanes[w]
	}
}

// CopyLanes gives each of some lanes all the memory of the lane offset places on, except for the generator.
func (m *Machine) CopyLanes(lanes *Vector, offset int) {
	for plane := int(reserved); plane < len(m.planes); plane++ {
		m.planes[plane].TakeOver(lanes, offset)
	}
	for column := range m.layout.columns {
		for row := -m.layout.margin; row < m.layout.rows+m.layout.margin; row++ {
			v := m.Row(column, row)
			v.TakeOver(lanes, offset)
			for strip := range strips {
				*m.segment(column, row, strip) = *v.segment(strip)
			}
		}
	}
}
