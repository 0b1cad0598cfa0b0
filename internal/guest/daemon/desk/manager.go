package desk

// RestoreManager makes sure that the desktop has a window manager.
func (d *Desk) RestoreManager() error { return d.desktop.RestoreManager() }
