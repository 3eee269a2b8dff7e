package exact

import (
	"strings"
	"testing"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/protocol/protocoltest"
	"example.org/settle/sim/topology"
)

var edgeLists = map[string]string{
	"house":    "0 1,1 2,2 3,3 0,0 4,1 4",
	"petersen": "0 1,1 2,2 3,3 4,4 0,0 5,1 6,2 7,3 8,4 9,5 7,6 8,7 9,8 5,9 6",
	"bowtie":   "0 1,0 2,1 2,0 3,0 4,3 4",
	"prongs":   "0 1,1 2,2 0,0 3,0 4,1 5,1 6",
	"biclique": "0 2,0 3,0 4,1 2,1 3,1 4",
}

// bindOn returns a protocol's setup. The graph may be one of edgeLists.
func bindOn(t *testing.T, p *protocol.Protocol, args string) network.Setup {
	var graph *topology.Graph
	for name, edges := range edgeLists {
		if before, after, found := strings.Cut(args, "graph="+name); found {
			args, graph = before+after, must(topology.Parse("g.txt", strings.ReplaceAll(edges, ",", "\n")))(t)[0]
		}
	}
	request := protocoltest.Request(t, args)
	if graph != nil {
		request.Graph = graph
	}
	return must(p.Setup(request))(t)
}

func onGraph(t *testing.T, point string) network.Setup {
	name, args, _ := strings.Cut(point, " ")
	return bindOn(t, must(protocol.Builtin(name))(t), args)
}

func TestNetworkReference(t *testing.T) {
	for _, row := range reference(t, "networks.csv") {
		t.Run(row["args"], func(t *testing.T) {
			setup := onGraph(t, row["args"])
			law := must(Protocol(t.Context(), setup, Options{WorstCase: true}))(t)
			matchesRow(t, law, row, 1e-10)
			checkWitness(t, setup, law)
		})
	}
}

func TestNetworksInEveryWay(t *testing.T) {
	for _, point := range []string{
		"mis graph=house", "mis graph=tree n=7", "mis graph=prongs", "mis graph=hypercube n=8",
		"greedy-colouring graph=star n=3", "random-colouring graph=path n=4", "matching graph=complete n=4",
		"matching graph=bowtie", "matching graph=biclique", "matching graph=tree n=7", "matching n=5",
		"bfs-tree graph=complete n=4", "unison graph=star n=4 start=home faults=2", "coalescence graph=prongs",
		"coalescence graph=biclique start=random", "dijkstra n=3", "herman n=5",
	} {
		t.Run(point, func(t *testing.T) {
			setup := onGraph(t, point)
			eachWay(t, setup, crossCheck)
			setup.Faults = 0
			eachWay(t, setup, crossVerify)
		})
	}
}

func TestChanceOfMoving(t *testing.T) {
	for _, point := range []string{"mis graph=house chance=1/5", "dijkstra n=3 chance=0.9 measure=rounds"} {
		crossCheck(t, onGraph(t, point+" daemon=distributed"))
	}
}
