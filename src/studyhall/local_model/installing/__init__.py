"""From a checkpoint on the hub or in a folder to a model that CTranslate2 runs."""
