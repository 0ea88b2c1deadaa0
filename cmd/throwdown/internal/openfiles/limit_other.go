//go:build !unix

package openfiles

import "math"

func limit() (int, error) { return math.MaxInt32, nil }
