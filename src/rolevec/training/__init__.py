"""From a corpus to a model folder, in stages that are pure functions over shards."""
