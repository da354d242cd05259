// Package nodeoverride splits a DaemonSet into variants, so that some nodes get
// other config files or another pod spec than the rest.
//
// Every node that ran the DaemonSet runs exactly one variant: its host's, else
// that of the last label that matches it, else the default, which is the
// DaemonSet itself. Overrides do not stack.
package nodeoverride
