package loader

import (
	"gojava/internal/class"
	"gojava/internal/classfile"
	"gojava/internal/object"
)

// These have moved. Their users are being changed over.
type (
	Class        = class.Class
	Method       = class.Method
	Field        = class.Field
	Code         = class.Code
	Loader       = class.Loader
	Module       = class.Module
	Universe     = class.Universe
	Selector     = class.Selector
	MethodID     = class.MethodID
	Site         = class.CallSite
	Answer       = class.CacheEntry
	HandleLayout = class.HandleLayout
	Source       = class.Source
	Object       = object.Fields
	Thrown       = object.Thrown
)

// These too.
const (
	TargetField   = class.TargetField
	DisplaySize   = class.DisplaySize
	ShapeOffset   = class.ShapeOffset
	MaxDimensions = classfile.MaxDimensions
)

// SizeShift has moved.
func SizeShift(kind classfile.Kind) uint8 { return class.SizeShift(kind) }

// Wrapper has moved.
func Wrapper(kind classfile.Kind) string { return class.Wrapper(kind) }
