// Package nodeoverride changes the config files in Secrets and ConfigMaps: for
// every node with ConfFilter, and for some nodes with Filter, which splits a
// DaemonSet into variants that may differ in their pod spec too.
//
// Every node that ran the DaemonSet runs exactly one variant, unless it is
// skipped: its host's, else its row's in the inventory, else that of the last label entry that
// matches it or, with Stack, of all that do, else the default, which is the DaemonSet itself.
package nodeoverride
