package rulefile

import (
	"fmt"

	"example.org/settle/bench/internal/model"
	"example.org/settle/exact"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
)

var statements = map[network.PropertyKind]string{
	network.Always:     "In every legitimate configuration, %s.",
	network.Recurs:     "Again and again in a fair run inside the legitimate set, %s.",
	network.Everywhere: "In every configuration, %s.",
}

func statedProperties(p *protocol.Protocol) (all []model.Property) {
	for _, stated := range p.Properties {
		statement := fmt.Sprintf(statements[stated.Kind], stated.Condition.Text)
		all = append(all, model.Property{Name: stated.Name, Statement: statement, Part: exact.PartOf(stated.Kind)})
	}
	return all
}
