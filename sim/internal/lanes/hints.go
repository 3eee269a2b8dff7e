package lanes

import "math"

// A gate's time goes into loading its operands, so it pays to find them still in
// the registers: the last result, and the last b and c.

// registers names the planes whose values are in the three registers.
type registers [3]uint32

const noPlane = math.MaxUint32

// orders are the ways to assign a gate's operands to the registers.
var orders = [6][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}

// addHints orders each gate's operands so that few loads remain, and marks those saved.
func addHints(code []instruction, scratch []Plane) {
	const horizon = 2
	held := registers{noPlane, noPlane, noPlane}
	for i, in := range code {
		order, _ := held.bestOrder(code[i:min(len(code), i+horizon)])
		code[i] = held.hinted(in, order)
		held, _ = held.assign(&in, order)
	}

	// Going backwards, a scratch plane is dead until something loads it.
	dead := map[uint32]bool{}
	isScratch := map[uint32]bool{}
	for _, plane := range scratch {
		dead[plane.offset()], isScratch[plane.offset()] = true, true
	}
	for i := len(code) - 1; i >= 0; i-- {
		in := &code[i]
		if in.kind() != opStoreRow {
			if dead[in.to] {
				in.op |= noStore
			}
			dead[in.to] = isScratch[in.to]
		}
		for slot, operand := range in.operands() {
			if operand != noPlane && (slot > 0 || in.op&holdsA == 0) {
				dead[operand] = false
			}
		}
	}
}

// operands returns the planes that an instruction needs.
func (in *instruction) operands() registers {
	needed := registers{in.a, in.b, in.c}
	for slot := range needed {
		if in.isGate() && !dependsOn(in.table(), slot) || !in.isGate() && (in.kind() != opStoreRow || slot > 0) {
			needed[slot] = noPlane
		}
	}
	return needed
}

// bestOrder returns the order for the first instruction that leaves the fewest loads in all.
func (r registers) bestOrder(code []instruction) (best [3]int, least int) {
	least = math.MaxInt
	for _, order := range orders {
		after, loads := r.assign(&code[0], order)
		if len(code) > 1 && loads < least {
			_, later := after.bestOrder(code[1:])
			loads += later
		}
		if loads < least {
			best, least = order, loads
		}
		if !code[0].isGate() {
			break
		}
	}
	return best, least
}

// assign returns the registers after an instruction whose operands go to them in the given order.
func (r registers) assign(in *instruction, order [3]int) (after registers, loads int) {
	for operand, plane := range in.operands() {
		if slot := order[operand]; plane != noPlane && r[slot] != plane {
			r[slot] = plane
			loads++
		}
	}
	if in.kind() != opStoreRow {
		for slot := range r {
			if r[slot] == in.to {
				r[slot] = noPlane
			}
		}
		r[0] = in.to
	}
	return r, loads
}

// hinted returns an instruction with its operands in the given order, and the hints on loads.
func (r registers) hinted(in instruction, order [3]int) instruction {
	hinted := in
	if in.isGate() {
		var inputs [3]uint8
		var planes registers
		for operand, plane := range [3]uint32{in.a, in.b, in.c} {
			inputs[operand], planes[order[operand]] = projections[order[operand]], plane
		}
		hinted = instruction{gateOp(compose(in.table(), inputs)), in.to, planes[0], planes[1], planes[2]}
	}
	for slot, plane := range hinted.operands() {
		if plane == noPlane || plane == r[slot] {
			hinted.op |= [3]uint32{holdsA, holdsB, holdsC}[slot]
		}
	}
	return hinted
}
