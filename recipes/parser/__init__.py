"""The bundled English parser: label, augment, train, package."""
