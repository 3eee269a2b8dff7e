// Package memory says whether a solver's tables fit in the machine, and allocates them.
package memory

import (
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Error says that a problem is within the limits, but too large for this machine.
type Error struct {
	Need, Have uint64 // bytes
	Holder     string // what has them, such as "this machine"
}

func (e *Error) Error() string {
	return fmt.Sprintf("too large to solve here: it needs at least %.3g GB of memory, and %s has %.3g GB",
		float64(e.Need)/1e9, e.Holder, float64(e.Have)/1e9)
}

// Check returns an *Error if so many bytes are more than the machine, the control group or the Slurm job has.
func Check(need uint64) error {
	const negligible = 1 << 27
	if need < negligible {
		return nil
	}
	least := Error{Need: need, Have: math.MaxUint64}
	consider := func(holder string, provider memlimit.Provider) {
		if have, err := provider(); err == nil && have > 0 && have < least.Have {
			least.Have, least.Holder = have, holder
		}
	}
	consider("this machine", memlimit.FromSystem)
	consider("its control group", memlimit.FromCgroup)
	consider("its Slurm job", fromSlurm)
	if need > least.Have {
		return &least
	}
	return nil
}

// fromSlurm returns what sbatch's --mem or --mem-per-cpu gave the job on this node, or 0. Both are in mebibytes.
func fromSlurm() (uint64, error) {
	number := func(name string) uint64 {
		value, _ := strconv.ParseUint(os.Getenv(name), 10, 32)
		return value
	}
	return max(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*number("SLURM_CPUS_ON_NODE")) << 20, nil
}
