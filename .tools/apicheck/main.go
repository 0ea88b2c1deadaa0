// Apicheck fails if a program that builds against one copy of a module may not build against another.
//
// Usage: apicheck RELEASED_FOLDER CURRENT_FOLDER
//
// It stands in for the apidiff command, which exits with 0 whatever it finds.
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

// sealed begins a message about the method of hub.Cluster, which names internal types, so that nobody else can implement it.
const sealed = "./hub/internal/seam.Cluster.Connect"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("Usage: apicheck RELEASED_FOLDER CURRENT_FOLDER")
	}
	broken := false
	for _, change := range apidiff.ModuleChanges(load(os.Args[1]), load(os.Args[2])).Changes {
		if !change.Compatible && !strings.HasPrefix(change.Message, sealed) {
			fmt.Println(change.Message)
			broken = true
		}
	}
	if broken {
		log.Fatal("These changes break the released Go API.")
	}
}

// load returns the packages of the module in a folder that another module can import.
func load(dir string) *apidiff.Module {
	found, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	var public []string
	for _, p := range found {
		if p.Name != "main" && !slices.Contains(strings.Split(p.PkgPath, "/"), "internal") {
			public = append(public, p.PkgPath)
		}
	}
	typed, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, public...)
	if err != nil {
		log.Fatal(err)
	}
	if packages.PrintErrors(typed) > 0 || len(public) == 0 {
		log.Fatalf("Cannot load the packages in %s.", dir)
	}
	module := &apidiff.Module{Path: typed[0].Module.Path}
	for _, p := range typed {
		module.Packages = append(module.Packages, p.Types)
	}
	return module
}
