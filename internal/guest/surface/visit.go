package surface

// Visit is an address for a tab to show. An empty one is a blank page.
type Visit struct {
	Address string
}
