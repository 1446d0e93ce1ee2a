package api

import "slices"

// Operations lists all that a UI may call. Other Service methods serve only Go callers.
func Operations() []Operation {
	return slices.Concat(
		settingsOperations(),
		createOperations(),
		sandboxOperations(),
		cacheOperations(),
		linkOperations(),
		shortlistOperations(),
		sourceOperations(),
		profileOperations(),
		configFileOperations(),
		secretOperations(),
		agentTokenOperations(),
		accessOperations(),
		approvalOperations(),
		workOperations(),
	)
}
