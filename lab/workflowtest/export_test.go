package workflowtest

// HeartbeatPatience lets a test wait less for a heartbeat that never comes.
var HeartbeatPatience = &heartbeatPatience

var DescribeOpenWorkflows = (*Server).describeOpenWorkflows
