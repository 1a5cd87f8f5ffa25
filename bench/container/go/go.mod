module hashing

// From this version on, GOMAXPROCS follows the quota.
go 1.25
