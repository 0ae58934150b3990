"""What BIF and DSC spell alike: lists of names, properties and the body of a table."""
