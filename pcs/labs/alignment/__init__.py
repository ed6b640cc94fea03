"""How the alignment of a face changes its recognition ("Demystifying Face Recognition IV")."""
