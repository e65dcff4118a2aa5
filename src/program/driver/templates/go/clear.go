package main

import tribunalReflect "reflect"

// Stands in for the built-in function of Go 1.21.
func clear(container interface{}) {
	value := tribunalReflect.ValueOf(container)
	if value.Kind() == tribunalReflect.Slice {
		tribunalReflect.Copy(value, tribunalReflect.MakeSlice(value.Type(), value.Len(), value.Len()))
		return
	}
	for _, key := range value.MapKeys() {
		value.SetMapIndex(key, tribunalReflect.Value{})
	}
}
