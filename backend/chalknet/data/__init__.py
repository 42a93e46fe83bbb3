"""What a network learns from: built-in sets, input features, and the split into train and test."""
