"""The bundled word pieces: encode with the teacher, then fit."""
