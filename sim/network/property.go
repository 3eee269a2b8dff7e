package network

// PropertyKind says where and when a property's condition must hold.
type PropertyKind string

// The kinds of property.
const (
	Always     PropertyKind = "always"     // in every legitimate configuration
	Recurs     PropertyKind = "recurs"     // again and again, in a fair run that stays legitimate
	Everywhere PropertyKind = "everywhere" // in every configuration, legitimate or not
)

// PropertyKinds lists the kinds of property.
func PropertyKinds() []PropertyKind { return []PropertyKind{Always, Recurs, Everywhere} }

// Property is a named condition that a protocol promises.
type Property struct {
	Name string
	Kind PropertyKind
	// System has the protocol's variables and graph, and nodes of its own. So a property changes no trial.
	System    *System
	Condition NodeID
	// OfEach says that the condition speaks of one process, and is promised of each. Otherwise it speaks of the network.
	OfEach bool
}

// Properties returns the properties that the protocol states.
func (s *System) Properties() ([]Property, error) {
	if s.BuildProperties == nil {
		return nil, nil
	}
	return s.BuildProperties()
}
