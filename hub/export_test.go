package hub

// NewWrapped is New with something between the hub and its store.
var NewWrapped = start
